/* Works out integer constant expressions, where that is certain. */
#ifndef CLUTCH_SOURCE_EXPRESSION_H
#define CLUTCH_SOURCE_EXPRESSION_H

#include "source/scan.h"

/* Tokens that are read from the front. */
typedef struct clutch__token_range {
    const clutch__token *next;
    const clutch__token *end;
} clutch__token_range;

/* Moves past the next token if it is `text`. */
static inline bool clutch__accept(clutch__token_range *in, const char *text)
{
    bool found = in->next < in->end && clutch__token_is(*in->next, text);
    in->next += found;
    return found;
}

/* Reads one expression. A name stands for a number that is not known, as does any value beyond 32 bits.
 * False if the value is not known; "0 && name" is known all the same. */
bool clutch__evaluate(clutch__token_range *in, int64_t *value);

#endif
