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

/* Whether a size past the range's dimensions, of which there are at most 3, is more than 1. */
static inline bool clutch__has_stray_size(const clutch_range *range)
{
    size_t all = 0;
    for (size_t i = range->dimensions; i < 3; i++)
        all |= range->size[i];
    return all > 1;
}

/* A short cut past that, for sizes that are plainly legal as they stand. False says nothing of the others. */
static inline bool clutch__grid_as_given(const clutch_kernel *kernel, const clutch_launch *launch,
                                         clutch__grid *grid)
{
    const clutch_device *device = kernel->context->device;
    const size_t *required = kernel->info.required_group_size;
    const size_t dimensions = launch->global.dimensions;
    const bool grouped = launch->local.dimensions != 0;
    if (dimensions - 1 > 2 || (launch->offset[0] | launch->offset[1] | launch->offset[2]) ||
        clutch__has_stray_size(&launch->global) || clutch__has_stray_size(&launch->local) ||
        (grouped ? launch->local.dimensions != dimensions
                 : required[0] || device->quirks[CLUTCH__DEFAULT_GROUP]))
        return false;
    /* No id passes 32 bits, and no product 64. */
    const size_t longest = dimensions == 3 ? 1U << 21 : UINT32_MAX;
    uint64_t items = 1;
    for (size_t i = 0; i < dimensions; i++) {
        const size_t global = grid->global[i] = launch->global.size[i];
        const size_t local = grid->local[i] = launch->local.size[i];
        if (global - 1 >= longest ||
            (grouped && (local - 1 >= clutch__min(global, device->info.max_group_sizes[i]) ||
                         (uint32_t)global % (uint32_t)local || (required[0] && local != required[i]))))
            return false;
        items *= local;
    }
    grid->dimensions = (cl_uint)dimensions;
    grid->grouped = grouped;
    grid->shifted = false;
    return !grouped || (items <= kernel->group_limit &&
                        (!required[0] || items == required[0] * required[1] * required[2]));
}

enum { CLUTCH__SIZES_TEXT_SIZE = 72 };

/* As in "8 x 4". Returns `text`. */
const char *clutch__sizes_text(const size_t *sizes, size_t dimensions, char text[CLUTCH__SIZES_TEXT_SIZE]);

#endif
