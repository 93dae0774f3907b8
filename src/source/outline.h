/* The definitions in a source, and which of them one kernel can reach.
 *
 * It works on tokens, and expands no macro. A branch is left out only if it is certainly not compiled. So it
 * may find more than the compiler does, but not less. */
#ifndef CLUTCH_SOURCE_OUTLINE_H
#define CLUTCH_SOURCE_OUTLINE_H

#include "source/conditions.h"

typedef enum clutch__definition_kind {
    CLUTCH__FUNCTION_DEFINITION,
    CLUTCH__MACRO_DEFINITION,
    CLUTCH__TYPE_DEFINITION,
    CLUTCH__VARIABLE_DEFINITION,
} clutch__definition_kind;

/* There is a token before `first` and one at `end`, so a reader may look one past either edge. */
typedef struct clutch__definition {
    clutch__token name;
    clutch__definition_kind kind;
    const clutch__token *first;
    const clutch__token *parameters; /* The opening bracket, or NULL. */
    const clutch__token *body;
    const clutch__token *end;
    bool reached;
} clutch__definition;

typedef struct clutch__outline {
    clutch__tokens code;
    clutch__tokens macros;
    clutch__definition *definitions; /* By name. */
    size_t count;
    size_t capacity;
    /* Some of the text could not be followed, as when a header is missing or macros hide the braces. */
    bool incomplete;
    bool declares_by_macro; /* A whole declaration at file scope is a macro. */
    bool pastes;            /* A macro that the kernel reaches joins tokens, and so may name anything. */
    bool failed;            /* Memory ran out. */
} clutch__outline;

/* Marks the kernel's definitions as reached, and all that they name. If it has none, as when a macro makes
 * it, or if the braces do not pair, one nameless function stands for all the code. Free the outline either
 * way. */
void clutch__outline_read(clutch__outline *outline, const clutch_device *device, const char *text,
                          const char *kernel);
void clutch__outline_free(clutch__outline *outline);

/* Gives the definitions of a name in turn, from NULL to NULL. */
clutch__definition *clutch__outline_next(const clutch__outline *outline, clutch__token name,
                                         const clutch__definition *previous);

/* Whether the token is one of some words, which spaces separate. */
bool clutch__token_in(clutch__token token, const char *words);
bool clutch__is_name(clutch__token token);

/* The bracket that pairs with this one, of any kind and either way; or the nearer limit. */
const clutch__token *clutch__partner_of(const clutch__token *bracket, const clutch__token *first,
                                        const clutch__token *last);

#endif
