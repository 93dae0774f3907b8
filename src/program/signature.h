/* What kernels take. The driver tells it only after a compile, so it is kept beside the binary.
 *
 *   signatures = (field(KERNEL, field(NAME, string) field(PARAMETER, parameter)*))*
 *   parameter  = field(ADDRESS, number) field(TYPE, string) field(NAME, string) (field(CLASS, number)
 * facts?)? facts      = field(NUMBER, string) | field(SIZES, number) | field(SIZE, number)
 *
 * The class and the facts are what the source shows of a type that is not built in; see clutch__type_facts.
 */
#ifndef CLUTCH_PROGRAM_SIGNATURE_H
#define CLUTCH_PROGRAM_SIGNATURE_H

#include "base/fields.h"
#include "driver/api.h"
#include "source/named_types.h"

#include <clutch/image.h>

typedef enum clutch__parameter_kind {
    CLUTCH__TAKES_ANYTHING, /* The signature is not known. */
    CLUTCH__TAKES_POINTER,
    CLUTCH__TAKES_LOCAL,
    CLUTCH__TAKES_IMAGE,
    CLUTCH__TAKES_NUMBER,   /* A scalar or a vector, by any name. */
    CLUTCH__TAKES_FLOATING, /* A typedef whose every definition is of a floating type. */
    CLUTCH__TAKES_INTEGER,  /* Likewise. */
    CLUTCH__TAKES_VALUE,    /* A struct, a sampler, or a type that the source does not explain. */
    CLUTCH__TAKES_OBJECT,   /* Memory that has no type of ours, such as a pipe or a renamed image. */
} clutch__parameter_kind;

typedef struct clutch__parameter {
    clutch__parameter_kind kind;
    clutch_type type;
    unsigned lanes;
    clutch_image_kind image_kind;
    uint32_t size;         /* Of a struct. 0 if it is not known. */
    uint32_t sizes;        /* Of a typedef's definitions, each a power of two. Likewise. */
    const char *type_name; /* Both point into the signatures. */
    const char *name;
} clutch__parameter;

/* Appends the kernel's signature, or nothing if the driver does not know it. False if the driver failed. The
 * types may be NULL. */
bool clutch__signature_learn(const clutch__api *api, cl_kernel kernel, clutch__named_types *types,
                             clutch__text *signatures);

/* Makes every kernel of a program once, which has a lazy driver finish the binary. Unless `signatures` is
 * NULL, it learns theirs. */
clutch_status clutch__make_each_kernel(const clutch__api *api, cl_program program, clutch__named_types *types,
                                       clutch__text *signatures);

/* The kernel's fields, to be read by clutch__signature_next; `failed` if it is not there. */
clutch__bytes clutch__signature_find(const clutch__text *signatures, const char *kernel_name);
bool clutch__signature_next(clutch__bytes *signature, clutch__parameter *parameter);

/* For clutch__query_string. */
typedef struct clutch__kernel_query {
    const clutch__api *api;
    cl_kernel kernel;
    cl_uint argument; /* CL_UINT_MAX asks about the kernel itself. */
} clutch__kernel_query;
cl_int clutch__query_kernel(const void *subject, cl_uint name, size_t size, void *value, size_t *size_out);

#endif
