/* Pools of an engine's own, for memory that it plans.
 *
 * An engine that plans releases a tensor as soon as it has set up the last layer that reads it, and only then
 * runs the layers, frame after frame. Give it one pool for its weights and one for each session, and name the
 * pool in clutch_buffer_desc or clutch_image_desc.
 *
 * - Released memory is reused at once, and only by the same pool. Kept arguments and recordings that are
 * bound to it go on working, and do not delay its reuse. The engine orders the work that shares it.
 * - The memory, and so its raw handle, lives until the pool is trimmed or ends.
 * - It counts as in use in the context's figures, and against the context's budget.
 *
 * Any thread may use a pool. */
#ifndef CLUTCH_POOL_H
#define CLUTCH_POOL_H

#include <clutch/base.h>

CLUTCH_BEGIN_DECLARATIONS

typedef struct clutch_pool_desc {
    /* A buffer always takes the smallest free one that is large enough. With this an image does too, and its
     * info gives its real size. Leave it off if kernels rely on the image's size or its border. */
    bool larger_images;
    const char *label; /* Shown in errors. Optional. */
} clutch_pool_desc;

/* Makes an empty pool. `desc` may be NULL. */
CLUTCH_API clutch_status clutch_pool_create_sized(clutch_context *context, const clutch_pool_desc *desc,
                                                  size_t desc_size, clutch_pool **pool);
static inline clutch_status clutch_pool_create(clutch_context *context, const clutch_pool_desc *desc,
                                               clutch_pool **pool)
{
    return clutch_pool_create_sized(context, desc, sizeof *desc, pool);
}

CLUTCH_API void clutch_pool_retain(clutch_pool *pool);

/* The last release ends the pool. Its memory goes back to the driver, and to no other pool, once no buffer,
 * image, kept argument or recording holds it. */
CLUTCH_API void clutch_pool_release(clutch_pool *pool);

/* Lets go of the free memory in the same way, as before planning again. */
CLUTCH_API void clutch_pool_trim(clutch_pool *pool);

typedef struct clutch_pool_stats {
    uint64_t size; /* Bytes that the pool has, free or not. */
    uint64_t free_size;
    uint64_t count; /* Allocations of the driver's. */
    uint64_t free_count;
} clutch_pool_stats;

/* Gives the pool's figures as they are at present. */
CLUTCH_API clutch_status clutch_pool_get_stats_sized(clutch_pool *pool, clutch_pool_stats *stats,
                                                     size_t stats_size);
static inline clutch_status clutch_pool_get_stats(clutch_pool *pool, clutch_pool_stats *stats)
{
    return clutch_pool_get_stats_sized(pool, stats, sizeof *stats);
}

CLUTCH_END_DECLARATIONS

#endif
