/* A kernel's arguments, as the command line words them. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "array.h"
#include "expression.h"

enum { MAX_LANES = 16 };

typedef enum argument_role { ROLE_VALUE, ROLE_IN, ROLE_INOUT, ROLE_OUT } argument_role;

/* One of OpenCL's image types. */
typedef struct image_form {
    const char *name; /* The type without its "_t". */
    clutch_image_kind kind;
    size_t axes; /* Those of its array, without the channels. */
    const char *layout;
} image_form;

typedef struct argument {
    const char *text;
    argument_role role;
    clutch_arg value;          /* For ROLE_VALUE: a scalar, a vector or local memory, with the defaults. */
    uint64_t lanes[MAX_LANES]; /* A vector's bytes. */
    const char *formula;       /* Where in `text` a value or a shape starts, if it names a parameter. */
    const image_form *image;   /* NULL for a buffer. */
    bool unorm;
    const char *input;   /* The file to read, or NULL. */
    char *output;        /* The file to write; NULL for none, or for standard output. */
    host_array array;    /* For ROLE_OUT, its type and shape. The data is not read here. */
    const char *answer;  /* The file that --expect names, or NULL. */
    host_array expected; /* Its contents, once read. */
} argument;

typedef struct argument_list {
    argument *items;
    size_t count;
} argument_list;

extern const char argument_help[];

/* Reads no file and needs no device. Release the list, with its arrays' data, whatever the outcome. */
outcome arguments_parse(char *const *texts, size_t count, const scope *defaults, argument_list *list);
void arguments_release(argument_list *list);

/* These two evaluate an argument's `formula` for a candidate. The second sets only the rank and the shape. */
bool argument_value(const argument *item, const scope *names, clutch_arg *value, refusal *why);
bool argument_shape(const argument *item, const scope *names, host_array *array, refusal *why);

/* argument_types.c. Refuses each array, once read, that the kernel would take for numbers of another type. */
outcome arguments_check_types(const argument_list *list, const clutch_kernel *kernel);

/* images.c. The form whose name, followed by `suffix`, starts the text; NULL if there is none. */
const image_form *image_form_named(const char *text, const char *suffix);

/* Makes the image that holds the argument's array. */
outcome image_create(clutch_context *context, const argument *item, clutch_image **image);

#endif
