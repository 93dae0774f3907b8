/* NumPy's .npy files. */
#ifndef CLI_NPY_H
#define CLI_NPY_H

#include "array.h"

/* Reads versions 1 to 3, in any byte and axis order, and refuses data past `limit` bytes before reading it.
 * The caller frees the array's data whatever the outcome. */
outcome npy_read(const char *path, uint64_t limit, host_array *array);

/* The file appears whole or not at all. Booleans are made 0 or 1 in place. */
outcome npy_write(const char *path, host_array *array);

/* npy_header.c: the Python dictionary that describes the data. */

typedef struct npy_layout {
    bool swapped; /* Not in the host's byte order. */
    bool fortran_order;
} npy_layout;

enum { NPY_WRITTEN_HEADER_SIZE = 128 + MAX_RANK * 22 };

/* Sets the array's type and shape. `path` is for errors. */
outcome npy_parse_header(const char *text, const char *path, host_array *array, npy_layout *layout);
size_t npy_format_header(const host_array *array, char text[NPY_WRITTEN_HEADER_SIZE]);

#endif
