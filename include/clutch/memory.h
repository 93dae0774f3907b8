/* A context's memory as a whole: the pool, its figures, and pinned host memory.
 *
 * Released buffers and images wait in the pool for the next of their size, and none is reused while a queue,
 * a map, a view, a recording or a kept argument can still touch it. Memory that is made with `data` is
 * counted, but not pooled. The settings are in clutch_context_desc. */
#ifndef CLUTCH_MEMORY_H
#define CLUTCH_MEMORY_H

#include <clutch/base.h>

CLUTCH_BEGIN_DECLARATIONS

/* Buffers, images and SVM together, in the bytes that the driver was asked for. Views, and memory that is
 * wrapped, imported or pinned, count nowhere. */
typedef struct clutch_memory_stats {
    uint64_t in_use; /* With SVM that is released, but that queued work may still touch. */
    uint64_t idle;   /* In the pool. */
    uint64_t peak;   /* Of the two together. */
    uint64_t in_use_count;
    uint64_t idle_count;
    uint64_t hits;   /* Allocations that the pool served. */
    uint64_t misses; /* Those that went to the driver. */
    uint64_t staged; /* Bytes of transfers that went through pinned staging. */
} clutch_memory_stats;

CLUTCH_API clutch_status clutch_context_memory_stats_sized(const clutch_context *context,
                                                           clutch_memory_stats *stats, size_t stats_size);
static inline clutch_status clutch_context_memory_stats(const clutch_context *context,
                                                        clutch_memory_stats *stats)
{
    return clutch_context_memory_stats_sized(context, stats, sizeof *stats);
}

/* Frees idle memory, the oldest first, until at most `max_idle` bytes are left. With 0 it frees the staging
 * too. */
CLUTCH_API clutch_status clutch_context_trim_memory(clutch_context *context, size_t max_idle);

/* Host memory that the device reaches at full speed. Fill it directly, and transfer any part of it. */
CLUTCH_API clutch_status clutch_pinned_create(clutch_context *context, size_t size, clutch_pinned **pinned);
CLUTCH_API void *clutch_pinned_address(const clutch_pinned *pinned);
CLUTCH_API void clutch_pinned_retain(clutch_pinned *pinned);

/* As with any host memory, transfers that use it must be done. */
CLUTCH_API void clutch_pinned_release(clutch_pinned *pinned);

CLUTCH_END_DECLARATIONS

#endif
