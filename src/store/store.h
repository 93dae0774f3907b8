/* The cache: checksummed entries in a folder, in the caller's storage or in bundles. It knows nothing of
 * OpenCL, and nothing that goes wrong in it is worse than a miss. */
#ifndef CLUTCH_STORE_STORE_H
#define CLUTCH_STORE_STORE_H

#include "base/count.h"
#include "base/log.h"
#include "base/os.h"
#include "store/entry.h"

enum { CLUTCH__JOURNAL_SLOTS = 32, CLUTCH__MOST_UNMARKED = 256 };

struct clutch_cache {
    clutch__references references;
    clutch_cache_info info;
    clutch__logger logger;
    atomic_bool warned;
    clutch_cache_get_fn get;
    clutch_cache_put_fn put;
    void *user;
    _Atomic(struct clutch__bundle_reader *) bundles;

    clutch__mutex mutex; /* Guards the rest. */
    size_t unmarked_count;
    struct clutch__unmarked {
        uint32_t kind;
        clutch__digest key;
    } unmarked[CLUTCH__MOST_UNMARKED]; /* Hits, oldest first, that their files do not show yet. */
    struct {
        bool tried;
        int file;
        char *path; /* NULL unless it is open. */
        uint32_t busy_slots;
    } journal;
};

static inline bool clutch__store_writable(const clutch_cache *cache)
{
    return cache->info.mode == CLUTCH_CACHE_ON && (cache->info.dir || cache->put);
}

static inline bool clutch__store_readable(clutch_cache *cache)
{
    return cache->info.mode != CLUTCH_CACHE_OFF &&
           (cache->info.dir || cache->get || atomic_load(&cache->bundles));
}

/* Only the first call for a cache is logged. */
void clutch__store_warn(clutch_cache *cache, const char *what, const char *why);

/* Fills in the entry for its kind and key. The payload may point into `holder`, which the caller frees.
 * CLUTCH_NOT_FOUND if there is none. */
clutch_status clutch__store_get(clutch_cache *cache, clutch__stored *entry, clutch__text *holder);

/* A quick guess at whether a get would find something. */
bool clutch__store_has(clutch_cache *cache, const clutch__stored *entry);

clutch_status clutch__store_write(clutch_cache *cache, const clutch__stored *entry);

/* The same, for those who carry on regardless. False if it was not stored; the first failure is logged. */
bool clutch__store_put(clutch_cache *cache, const clutch__stored *entry);

/* Brackets handing a program's entry to code that may crash. If the process dies in between, the next one to
 * use the folder empties the entry and gives it a strike. */
int clutch__journal_begin(clutch_cache *cache, const clutch__digest *key);
void clutch__journal_end(clutch_cache *cache, int slot);

/* Deals with what dead processes left, once; and removes this one's journal. */
void clutch__journal_open(clutch_cache *cache);
void clutch__journal_close(clutch_cache *cache);

#endif
