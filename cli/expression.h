/* Integer expressions with C's operators, in 64 signed bits. */
#ifndef CLI_EXPRESSION_H
#define CLI_EXPRESSION_H

#include "names.h"

/* A place in a word of the command line. Set the first three fields, and zero the rest. After a failure, all
 * further reading does nothing, so a run of calls needs one check at its end. */
typedef struct reader {
    const scope *names;
    const char *text;
    const char *at;
    bool in_shape; /* An x parts two expressions, as a comma does. */
    bool varies;   /* A parameter was named, if only in a branch that was not taken. */
    const char *failed_at;
    char cause[200];
    /* The rest is private. */
    bool in_macro;
    bool skipping; /* The value is not used, as on the right of "0 &&", so arithmetic cannot fail. */
    unsigned depth;
    unsigned operands;
} reader;

/* Reads one expression, which must lie from `least` to `most`, and stops at what cannot carry it on. */
int64_t read_expression(reader *input, int64_t least, int64_t most);

/* Reads from 1 to `capacity` expressions of at least `least`, with commas between. Returns how many. */
size_t read_sizes(reader *input, int64_t least, size_t *sizes, size_t capacity);

/* Fails unless the text ends here, or goes on with one of the characters of `followers`. */
void read_end(reader *input, const char *followers);

/* Why a candidate cannot be used. */
typedef struct refusal {
    bool restricted;  /* It breaks a --restrict, which is no mistake. */
    const char *text; /* The word that failed, and the offset in it. NULL if it is restricted. */
    size_t offset;
    char reason[512];
} refusal;

/* Whether all was read well. If not, `why` says that the text is not a `noun`. `option` may be empty. */
bool reader_succeeded(const reader *input, const char *option, const char *noun, refusal *why);

/* Prints the reason, points at its place, and returns WRONG_CALL. */
outcome complain_of(const refusal *why);

#endif
