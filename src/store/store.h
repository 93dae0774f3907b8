/* Checksummed entries in a folder. Nothing that goes wrong here is worse than a miss. */
#ifndef CLUTCH_STORE_STORE_H
#define CLUTCH_STORE_STORE_H

#include "base/log.h"
#include "base/os.h"
#include "store/entry.h"

#include <clutch/context.h>

typedef struct clutch__store {
    char *folder; /* Absolute; NULL when the cache is off. */
    bool writable;
    clutch__logger logger;
    atomic_bool warned;
} clutch__store;

/* Touches no file. */
clutch_status clutch__store_open(clutch__store *store, const char *folder, clutch_cache_mode mode,
                                 const clutch__logger *logger);
void clutch__store_close(clutch__store *store);

/* Fills in the payload for the entry's kind and key; it points into `holder`, which the caller frees. */
clutch_status clutch__store_get(clutch__store *store, clutch__stored *entry, clutch__text *holder);

/* False if it was not stored. The first failure is a warning. */
bool clutch__store_put(clutch__store *store, const clutch__stored *entry);

#endif
