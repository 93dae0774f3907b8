/* Placing a model's tensors in as little memory as their lifetimes allow. It is pure logic, and needs no
 * device. */
#ifndef CLUTCH_PLAN_H
#define CLUTCH_PLAN_H

#include <clutch/base.h>

CLUTCH_BEGIN_DECLARATIONS

/* One tensor: the caller fills the first five fields, and the planner the last two. It never grows. */
typedef struct clutch_plan_tensor {
    size_t size;  /* Bytes; for an image, of one pixel. */
    size_t width; /* Pixels, for an image; 0 for a buffer. */
    size_t height;
    /* The steps that first and last use it. Tensors that share a step, even their last and first, never
     * overlap. */
    uint32_t first_use;
    uint32_t last_use;
    size_t arena;  /* Which allocation holds it, from 0. */
    size_t offset; /* Bytes into that; always 0 in a whole one. */
} clutch_plan_tensor;

typedef struct clutch_plan_desc {
    size_t alignment;      /* Of offsets, such as the device's buffer_alignment. Default: 1. */
    size_t max_arena_size; /* Such as the device's max_allocation. Default: no limit. */
    /* Each tensor takes a whole buffer, as where views will not do. Images always take a whole image, and
     * share it only with those of the same width, height and pixel size, since a larger one would clamp
     * differently. Plan formats of equal pixel size apart. */
    bool whole;
    /* Receives the largest total that is live at once, which no plan can beat. Optional. */
    size_t *lower_bound;
} clutch_plan_desc;

/* Places up to 100,000 tensors. `arena_sizes` needs room for `count` sizes in bytes, and `arena_count`
 * receives how many are used. The same input always gives the same plan. */
CLUTCH_API clutch_status clutch_plan_sized(clutch_plan_tensor *tensors, size_t count,
                                           const clutch_plan_desc *desc, size_t desc_size,
                                           size_t *arena_sizes, size_t *arena_count);
static inline clutch_status clutch_plan(clutch_plan_tensor *tensors, size_t count,
                                        const clutch_plan_desc *desc, size_t *arena_sizes,
                                        size_t *arena_count)
{
    return clutch_plan_sized(tensors, count, desc, sizeof *desc, arena_sizes, arena_count);
}

CLUTCH_END_DECLARATIONS

#endif
