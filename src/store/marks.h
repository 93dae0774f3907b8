/* The journal of a process that can write to no folder at all, kept in the caller's storage.
 *
 *   mark = loading:u32 strikes:u32 date:u64     under the key "loading-KEY"
 *
 * A mark that says "loading" when its entry is read counts as a crash. It may only be another process's load,
 * which then costs one compile. With no `put`, these do nothing. */
#ifndef CLUTCH_STORE_MARKS_H
#define CLUTCH_STORE_MARKS_H

#include "store/store.h"

void clutch__mark_review(clutch_cache *cache, clutch__stored *entry);

/* False if no mark was stored. */
bool clutch__mark_begin(clutch_cache *cache, const clutch__digest *key);
void clutch__mark_end(clutch_cache *cache, const clutch__digest *key);

#endif
