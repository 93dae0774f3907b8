/* The candidates that a command line describes: one for each combination of the parameters' values. */
#ifndef CLI_SPACE_H
#define CLI_SPACE_H

#include "arguments.h"

enum { FILE_OPERAND, KERNEL_OPERAND, FIRST_ARGUMENT };

typedef struct space {
    const request *asked;
    macro_list macros;
    argument_list arguments; /* A shape that names a parameter is that of the largest candidate. */
    int64_t defaults[CLUTCH_TUNE_MAX_PARAMETERS];
    clutch_range global; /* The default's, as is the next. */
    clutch_range local;
    bool global_varies;
    size_t combinations;
    size_t restricted; /* How many break a --restrict. */
    size_t misshapen;  /* How many have an expression that gives no usable value. */
} space;

/* Checks every expression, and needs no device. Release the space whatever the outcome. */
outcome space_open(const request *asked, space *all);
void space_release(space *all);

scope space_scope(const space *all, const int64_t *values);

/* Whether the candidate can be tried. If so it gives its sizes, and otherwise the reason. */
bool space_admits(const space *all, const int64_t *values, clutch_range *global, clutch_range *local,
                  refusal *why);

/* Changes the scalars and the local memory among `args` to those of an admitted candidate. */
void space_adjust(const space *all, const int64_t *values, clutch_arg *args);

/* Calls `visit` for the first `limit` candidates that cannot be tried. */
typedef void refusal_visitor(void *user, const int64_t *values, const refusal *why);
void space_visit_refused(const space *all, size_t limit, refusal_visitor *visit, void *user);

#endif
