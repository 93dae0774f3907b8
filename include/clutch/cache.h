/* The cache of compiled programs. */
#ifndef CLUTCH_CACHE_H
#define CLUTCH_CACHE_H

#include <clutch/base.h>

CLUTCH_BEGIN_DECLARATIONS

/* Counts since the context was made. Asking again for a program that the context has built counts nowhere. */
typedef struct clutch_cache_stats {
    uint64_t hits;     /* Programs loaded with no compile. */
    uint64_t misses;   /* Programs compiled because the cache had nothing usable. */
    uint64_t bypassed; /* Programs compiled without asking the cache. */
    uint64_t stored;   /* Entries written. */
} clutch_cache_stats;

CLUTCH_API clutch_status clutch_context_cache_stats_sized(const clutch_context *context,
                                                          clutch_cache_stats *stats, size_t stats_size);
static inline clutch_status clutch_context_cache_stats(const clutch_context *context,
                                                       clutch_cache_stats *stats)
{
    return clutch_context_cache_stats_sized(context, stats, sizeof *stats);
}

CLUTCH_END_DECLARATIONS

#endif
