/* The names that an expression may use: the build's macros, and the parameters of one candidate. */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include "command.h"

/* Each item is "NAME=VALUE" or "NAME", and lies in `words`. */
typedef struct macro_list {
    char *words;
    const char **items;
    size_t count;
} macro_list;

/* Finds the macros among the options, whether -D or --options put them there. Release the list whatever the
 * outcome. */
outcome macros_collect(clutch_options *options, macro_list *list);
void macros_release(macro_list *list);

typedef struct scope {
    const macro_list *macros;
    const parameter_list *parameters;
    const int64_t *values; /* One for each parameter. */
} scope;

/* These look up the first `length` bytes of `name`, and return NULL if they name no such thing. */
const int64_t *scope_parameter(const scope *names, const char *name, size_t length);
const char *scope_macro(const scope *names, const char *name, size_t length);

#endif
