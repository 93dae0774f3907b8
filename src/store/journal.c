/* Notices entries that crash the driver.
 *
 * A process holds one file in DIR/loading, and writes an entry's key there while the driver has its bytes. A
 * file that nobody holds is a dead process's, and the keys in it are suspects. Nothing here waits for another
 * process. */
#include "base/file.h"
#include "base/os_shared.h"
#include "store/folder.h"

#include <errno.h>
#include <stdlib.h>

typedef struct inquest {
    clutch_cache *cache;
    const char *folder;
} inquest;

static const clutch__digest nothing;

static void strike(clutch_cache *cache, const clutch__digest *key)
{
    char path[CLUTCH__PATH_SIZE];
    clutch__stored entry = {.kind = CLUTCH_ENTRY_PROGRAM, .key = *key};
    clutch__text holder = {0};
    if (!clutch__folder_path(cache, &entry, path))
        clutch__folder_read(path, &entry, &holder);
    /* Two processes may have died of the same bytes, which earn one strike. */
    if (entry.payload.size || !entry.strikes)
        clutch__store_write(cache, &(clutch__stored){CLUTCH_ENTRY_PROGRAM, entry.strikes + 1, *key, {0}});
    clutch__text_free(&holder);
}

static bool examine(void *user, const char *name)
{
    const inquest *state = user;
    char path[CLUTCH__PATH_SIZE];
    int file = -1;
    if (!clutch__starts_with(name, "journal.") || clutch__path_join(path, state->folder, name) ||
        clutch__os_open(path, CLUTCH__OPEN_READ, &file))
        return true;
    clutch__digest keys[CLUTCH__JOURNAL_SLOTS];
    size_t size = 0;
    if (!clutch__os_hold(file) && !clutch__os_read(file, keys, sizeof keys, &size) &&
        !clutch__os_remove(path))
        for (size_t i = 0; i < size / sizeof *keys; i++)
            if (!clutch__digest_equal(&keys[i], &nothing))
                strike(state->cache, &keys[i]);
    clutch__os_close(file);
    return true;
}

void clutch__journal_open(clutch_cache *cache)
{
    char folder[CLUTCH__PATH_SIZE];
    if (cache->info.mode != CLUTCH_CACHE_ON)
        return;
    clutch__lock(&cache->mutex);
    if (!cache->journal.tried && !clutch__path_join(folder, cache->info.dir, "loading"))
        clutch__os_list(folder, examine, &(inquest){cache, folder});
    cache->journal.tried = true;
    clutch__unlock(&cache->mutex);
}

static void create_journal(clutch_cache *cache)
{
    char stem[CLUTCH__PATH_SIZE];
    char path[CLUTCH__UNIQUE_PATH_SIZE];
    if (clutch__path_join(stem, cache->info.dir, "loading/journal"))
        return;
    clutch__unique_path(stem, path);
    int file = -1;
    int error = clutch__os_open_shared(path, false, &file);
    if (error == ENOENT && !clutch__make_parents(path))
        error = clutch__os_open_shared(path, false, &file);
    if (error)
        return;
    cache->journal.file = file;
    cache->journal.path = clutch__os_hold(file) ? NULL : clutch__copy_string(path);
    if (!cache->journal.path) {
        clutch__os_remove(path);
        clutch__os_close(file);
    }
}

int clutch__journal_begin(clutch_cache *cache, const clutch__digest *key)
{
    if (cache->info.mode != CLUTCH_CACHE_ON || !cache->info.dir)
        return -1;
    clutch__lock(&cache->mutex);
    if (!cache->journal.path)
        create_journal(cache);
    int slot =
        cache->journal.path && ~cache->journal.busy_slots ? __builtin_ctz(~cache->journal.busy_slots) : -1;
    if (slot >= 0)
        cache->journal.busy_slots |= 1U << slot;
    clutch__unlock(&cache->mutex);
    if (slot >= 0)
        clutch__os_write_at(cache->journal.file, (size_t)slot * sizeof *key, key, sizeof *key);
    return slot;
}

void clutch__journal_end(clutch_cache *cache, int slot)
{
    if (slot < 0)
        return;
    clutch__os_write_at(cache->journal.file, (size_t)slot * sizeof nothing, &nothing, sizeof nothing);
    clutch__lock(&cache->mutex);
    cache->journal.busy_slots &= ~(1U << slot);
    clutch__unlock(&cache->mutex);
}

void clutch__journal_close(clutch_cache *cache)
{
    if (!cache->journal.path)
        return;
    clutch__os_remove(cache->journal.path);
    clutch__os_close(cache->journal.file);
    free(cache->journal.path);
}
