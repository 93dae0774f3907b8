/* What the two files of `clutch cache` share. */
#ifndef CLI_CACHE_H
#define CLI_CACHE_H

#include "command.h"

typedef struct cache_total {
    uint64_t entries;
    uint64_t bytes;
} cache_total;

typedef struct cache_totals {
    cache_total programs;
    cache_total tuning;
} cache_totals;

outcome cache_count(clutch_cache *cache, cache_totals *totals);

/* cache_show.c */
const char *cache_kind_name(const clutch_cache_entry *entry);
outcome cache_print_stats(const request *asked, clutch_cache *cache);
outcome cache_print_list(const request *asked, clutch_cache *cache);

#endif
