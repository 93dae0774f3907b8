/* The sizes of a launch, checked against its kernel and device. */
#ifndef CLUTCH_LAUNCH_GRID_H
#define CLUTCH_LAUNCH_GRID_H

#include "program/kernel.h"

#include <clutch/launch.h>

typedef struct clutch__grid {
    cl_uint dimensions;
    bool empty;
    bool grouped; /* `local` is set; otherwise the driver chooses. */
    bool shifted; /* `offset` is not all zeros. */
    int32_t batch_modifier;
    size_t global[3];
    size_t local[3];
    size_t offset[3];
} clutch__grid;

/* The sizes of a clEnqueueNDRangeKernel call. */
#define CLUTCH__GRID(grid)                                                       \
    (grid)->dimensions, (grid)->shifted ? (grid)->offset : NULL, (grid)->global, \
        (grid)->grouped ? (grid)->local : NULL

/* The error gives the numbers, and the caller adds the kernel. */
clutch_status clutch__grid_resolve(const clutch_kernel *kernel, const clutch_launch *launch,
                                   clutch__grid *grid);

enum { CLUTCH__SIZES_TEXT_SIZE = 72 };

/* As in "8 x 4". Returns `text`. */
const char *clutch__sizes_text(const size_t *sizes, size_t dimensions, char text[CLUTCH__SIZES_TEXT_SIZE]);

#endif
