/* A kernel's arguments, as the command line words them. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "array.h"

typedef enum argument_role { ROLE_VALUE, ROLE_IN, ROLE_INOUT, ROLE_OUT } argument_role;

typedef struct argument {
    const char *text;
    argument_role role;
    clutch_arg value;  /* For ROLE_VALUE: a scalar, or local memory. */
    const char *input; /* The file to read, or NULL. */
    char *output;      /* The file to write; NULL for none, or for standard output. */
    host_array array;  /* For ROLE_OUT, its type and shape. The data is not read here. */
} argument;

typedef struct argument_list {
    argument *items;
    size_t count;
} argument_list;

extern const char argument_help[];

/* Reads no file and needs no device. Release the list, with its arrays' data, whatever the outcome. */
outcome arguments_parse(char *const *texts, size_t count, argument_list *list);
void arguments_release(argument_list *list);

/* argument_types.c. Refuses each array, once read, that the kernel would take for numbers of another type. */
outcome arguments_check_types(const argument_list *list, const clutch_kernel *kernel);

#endif
