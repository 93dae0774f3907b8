/* Remembers what was worked out from a named source, so that asking again takes no time for its size.
 *
 * Such an answer depends only on the description and on the named sources, unless a file was looked at.
 * Adding a source forgets all answers. */
#ifndef CLUTCH_SOURCE_MEMO_H
#define CLUTCH_SOURCE_MEMO_H

#include "source/prepare.h"

typedef enum clutch__memo_topic { CLUTCH__MEMO_PROGRAM_KEY, CLUTCH__MEMO_TUNING_FIELDS } clutch__memo_topic;

typedef struct clutch__memo {
    bool applies;
    clutch__digest question;
    uint64_t changes; /* Of the sources, when it was asked. */
} clutch__memo;

/* Appends the answer to `answer`, or returns false. Either way it readies `memo` for clutch__memo_keep. */
bool clutch__memo_find(clutch__target *target, const clutch_program_desc *desc, clutch__memo_topic topic,
                       clutch__memo *memo, clutch__text *answer);

/* Remembers an answer that was worked out from `prepared`, if that is safe and there is the memory. */
void clutch__memo_keep(clutch__target *target, const clutch__memo *memo, const clutch__prepared *prepared,
                       clutch__bytes answer);

#endif
