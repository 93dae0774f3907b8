/* Checksummed entries in a folder. */
#include "store/store.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>

static clutch_cache_mode mode_from_environment(const clutch__logger *logger)
{
    static const char *const words[] = {
        [CLUTCH_CACHE_ON] = "on", [CLUTCH_CACHE_READ_ONLY] = "read-only", [CLUTCH_CACHE_OFF] = "off"};
    char value[CLUTCH__PATH_SIZE];
    if (!clutch__os_variable("CLUTCH_CACHE", value))
        return CLUTCH_CACHE_ON;
    int mode = clutch__word_index(value, words, CLUTCH__COUNT(words));
    if (mode >= 0)
        return (clutch_cache_mode)mode;
    clutch__log(logger, CLUTCH_LOG_WARN, "CLUTCH_CACHE is \"%s\", not on, read-only or off; the cache is off",
                value);
    return CLUTCH_CACHE_OFF;
}

static bool default_folder(char path[CLUTCH__PATH_SIZE])
{
    return clutch__os_variable("CLUTCH_CACHE_DIR", path) ||
           (clutch__os_cache_folder(path) && !clutch__path_join(path, path, "clutch"));
}

clutch_status clutch__store_open(clutch__store *store, const char *folder, clutch_cache_mode mode,
                                 const clutch__logger *logger)
{
    store->logger = *logger;
    if ((unsigned)mode > CLUTCH_CACHE_OFF)
        return CLUTCH__FAIL(CLUTCH_INVALID, "%u is not a cache mode", (unsigned)mode);
    if (mode == CLUTCH_CACHE_DEFAULT)
        mode = mode_from_environment(logger);
    if (mode == CLUTCH_CACHE_OFF)
        return CLUTCH_OK;

    char fallback[CLUTCH__PATH_SIZE];
    char absolute[CLUTCH__PATH_SIZE];
    if (!folder || !*folder)
        folder = default_folder(fallback) ? fallback : NULL;
    if (!folder || clutch__os_absolute_path(folder, absolute)) {
        clutch__log(logger, CLUTCH_LOG_WARN, "there is no cache folder, so every start compiles; name one");
        return CLUTCH_OK;
    }
    store->writable = mode == CLUTCH_CACHE_ON;
    store->folder = clutch__copy_string(absolute);
    return store->folder ? CLUTCH_OK : CLUTCH__NO_MEMORY();
}

void clutch__store_close(clutch__store *store)
{
    free(store->folder);
}

static clutch_status entry_path(const clutch__store *store, const clutch__stored *entry,
                                char path[CLUTCH__PATH_SIZE])
{
    char key[CLUTCH__DIGEST_TEXT_SIZE];
    char name[64];
    clutch__digest_text(&entry->key, key);
    (void)snprintf(name, sizeof name, "programs/%.2s/%s", key, key);
    return clutch__path_join(path, store->folder, name);
}

clutch_status clutch__store_get(clutch__store *store, clutch__stored *entry, clutch__text *holder)
{
    char path[CLUTCH__PATH_SIZE];
    clutch__stored found;
    clutch_status status = entry_path(store, entry, path);
    if (!status)
        status = clutch__file_read(path, CLUTCH__MAX_ENTRY_SIZE, holder);
    if (!status)
        status = clutch__entry_decode(clutch__bytes_of(holder->data, holder->size), &found);
    if (status)
        return status;
    if (found.kind != entry->kind || !clutch__digest_equal(&found.key, &entry->key))
        return CLUTCH__FAIL(CLUTCH_DAMAGED, "it holds another key");
    *entry = found;
    return CLUTCH_OK;
}

bool clutch__store_put(clutch__store *store, const clutch__stored *entry)
{
    if (!store->writable)
        return false;
    char path[CLUTCH__PATH_SIZE];
    clutch__text bytes = {0};
    clutch__entry_encode(entry, &bytes);
    clutch_status status = clutch__text_status(&bytes);
    if (!status)
        status = entry_path(store, entry, path);
    if (!status)
        status = clutch__make_parents(path);
    if (!status)
        status = clutch__file_replace(path, bytes.data, bytes.size);
    clutch__text_free(&bytes);
    if (status && !atomic_exchange(&store->warned, true))
        clutch__log(&store->logger, CLUTCH_LOG_WARN, "the cache cannot be written: %s", clutch_last_error());
    return !status;
}
