/* Notices entries that crash the driver, wherever the cache keeps them.
 *
 * A process holds one file in DIR/loading, and writes an entry's key there while the driver has its bytes. A
 * file that nobody holds is a dead process's, and each key in it earns a strike: the entry is replaced by an
 * empty one that counts them. Nothing here waits for another process.
 *
 * A cache with no folder to write to keeps its journal in a spare one. The strikes are then entries of the
 * spare, and stand in for the real entries when those are read. With no spare either, see marks.h. */
#ifndef CLUTCH_STORE_JOURNAL_H
#define CLUTCH_STORE_JOURNAL_H

#include "store/entry.h"

enum { CLUTCH__JOURNAL_SLOTS = 32, CLUTCH__MOST_STRIKES = 2 };

/* Two unlucky kills look like two crashes, so after a week an emptied entry gets one more chance. */
#define CLUTCH__STRIKE_LIFETIME (UINT64_C(7) * 24 * 3600 * 1000000000)

/* Part of a cache, whose mutex guards it. */
typedef struct clutch__journal {
    bool examined; /* What dead processes left has been dealt with. */
    bool placed;   /* `path` and `spare` are settled. */
    int file;
    char *path; /* NULL unless the file is open. */
    uint32_t busy_slots;
    clutch_cache *spare;
    clutch__digest identity; /* Keeps this cache's strikes apart from others' in the spare. */
    clutch__text unstruck;   /* Keys whose strike could not be written. */
} clutch__journal;

/* Deals with what dead processes left, once; and removes this one's journal. */
void clutch__journal_open(clutch_cache *cache);
void clutch__journal_close(clutch_cache *cache);

/* Applies the strikes that a program's entry, just read, could not be given in its own place. */
void clutch__journal_review(clutch_cache *cache, clutch__stored *entry);

/* Whether a program has such strikes. */
bool clutch__journal_suspects(clutch_cache *cache, const clutch__digest *key);

/* These bracket handing a program's entry to code that may crash. */
int clutch__journal_begin(clutch_cache *cache, const clutch__digest *key);
void clutch__journal_end(clutch_cache *cache, const clutch__digest *key, int slot);

/* Clears the strikes of an entry that has loaded. */
void clutch__journal_acquit(clutch_cache *cache, clutch__stored *entry);

#endif
