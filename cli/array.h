/* An array on the host, in C order and the host's byte order. */
#ifndef CLI_ARRAY_H
#define CLI_ARRAY_H

#include "command.h"

enum { MAX_RANK = 64 }; /* NumPy's own limit. */

typedef struct host_array {
    clutch_type type;
    bool boolean; /* The type is u8, and any value but 0 is true. */
    bool pairs;   /* An element is two of the type: a complex number. */
    size_t rank;
    size_t shape[MAX_RANK];
    size_t size; /* Bytes; set with the data. */
    unsigned char *data;
} host_array;

size_t array_element_size(const host_array *array);

/* Sets the size from the shape, and refuses one past `limit` bytes. `name` is for the error. */
outcome array_measure(host_array *array, uint64_t limit, const char *name);

/* Gives a measured array its data, zeroed, which the caller frees. */
outcome array_allocate(host_array *array, const char *name);

void array_swap_bytes(host_array *array);

/* Reorders data whose first axis runs fastest. */
outcome array_from_fortran_order(host_array *array, const char *name);

#endif
