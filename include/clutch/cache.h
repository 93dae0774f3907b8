/* The cache of compiled programs and tuning results. It may miss; it is never wrong, and never fatal.
 *
 * A context makes its own, with the defaults. Create one and set it in clutch_context_desc to choose the
 * settings or to share it, or create one to manage a folder with no driver at hand. docs/cache.md has the
 * formats and limits. */
#ifndef CLUTCH_CACHE_H
#define CLUTCH_CACHE_H

#include <clutch/base.h>

CLUTCH_BEGIN_DECLARATIONS

typedef enum clutch_cache_mode {
    CLUTCH_CACHE_DEFAULT, /* $CLUTCH_CACHE, or on. */
    CLUTCH_CACHE_ON,
    CLUTCH_CACHE_READ_ONLY,
    CLUTCH_CACHE_OFF,
} clutch_cache_mode;

/* Storage of the caller's own, called from any thread. A key is at most 48 letters, digits and hyphens. The
 * library checks all that comes back. `get` returns the value's size, or 0 if it has none, and copies the
 * value if it fits. `put` returns false if it could not store. */
typedef size_t (*clutch_cache_get_fn)(void *user, const char *key, void *value, size_t capacity);
typedef bool (*clutch_cache_put_fn)(void *user, const char *key, const void *value, size_t size);

typedef struct clutch_cache_desc {
    /* Bytes of programs in the folder, past which the least recently used go. Default: $CLUTCH_CACHE_MAX, or
     * 1 GiB. Tuning results have 64 MiB of their own. */
    uint64_t max_size;
    const char *dir; /* Default: $CLUTCH_CACHE_DIR, or "clutch" in the user's cache folder. */
    clutch_cache_mode mode;
    clutch_log_level log_level;
    clutch_log_fn log; /* As a context's, and apart from it. A folder that fails is warned of here. */
    void *log_user;
    clutch_cache_get_fn get; /* In place of the folder. With no `put` the cache is read-only. */
    clutch_cache_put_fn put;
    void *storage_user;
} clutch_cache_desc;

CLUTCH_API clutch_status clutch_cache_create_sized(const clutch_cache_desc *desc, size_t desc_size,
                                                   clutch_cache **cache);
static inline clutch_status clutch_cache_create(const clutch_cache_desc *desc, clutch_cache **cache)
{
    return clutch_cache_create_sized(desc, sizeof *desc, cache);
}

CLUTCH_API void clutch_cache_retain(clutch_cache *cache);
CLUTCH_API void clutch_cache_release(clutch_cache *cache);

/* What is in force. */
typedef struct clutch_cache_info {
    uint64_t max_size;
    const char *dir; /* Absolute; NULL if there is no folder. */
    clutch_cache_mode mode;
} clutch_cache_info;

CLUTCH_API const clutch_cache_info *clutch_cache_get_info(const clutch_cache *cache);

typedef enum clutch_cache_entry_kind {
    CLUTCH_ENTRY_PROGRAM = 1,
    CLUTCH_ENTRY_TUNING,
} clutch_cache_entry_kind;

/* It lives for one call of the visitor, and later releases may lengthen it. */
typedef struct clutch_cache_entry {
    uint64_t size;      /* Bytes. */
    uint64_t last_used; /* Seconds since 1970. */
    clutch_cache_entry_kind kind;
    const char *key;
    /* These four are empty unless the entry was read. */
    const char *label;
    const char *device;
    const char *details; /* For people: a tuning result's settings, or that the program crashed the driver. */
    const char *damage;  /* Why the entry cannot be used. */
} clutch_cache_entry;

typedef enum clutch_visit {
    CLUTCH_VISIT_NEXT,
    CLUTCH_VISIT_REMOVE, /* Deletes the entry, and goes on. */
    CLUTCH_VISIT_STOP,
} clutch_visit;

typedef clutch_visit (*clutch_cache_entry_fn)(void *user, const clutch_cache_entry *entry);

/* Shows each entry in the folder to `visit`, in no order. With `read`, each is first read and checked, and
 * the notes that the tuner keeps beside its results are left out. */
CLUTCH_API clutch_status clutch_cache_visit(clutch_cache *cache, bool read, clutch_cache_entry_fn visit,
                                            void *user);

/* Removes the least recently used programs until at most `max_size` bytes of them are left, so 0 removes all,
 * and removes what killed processes left behind. */
CLUTCH_API clutch_status clutch_cache_trim(clutch_cache *cache, uint64_t max_size);

/* A bundle holds the entries of any number of devices, in a file or in memory. Set `file`, or `data` and
 * `size`. It never grows. */
typedef struct clutch_bundle {
    const char *file;
    const void *data;
    size_t size;
} clutch_bundle;

/* Bundles the folder's sound entries, and gives their number unless `count` is NULL. With a `file` it
 * replaces that in one step; with none it sets `data` and `size`, for clutch_bundle_free. */
CLUTCH_API clutch_status clutch_cache_export(clutch_cache *cache, clutch_bundle *bundle, size_t *count);
CLUTCH_API void clutch_bundle_free(clutch_bundle *bundle);

/* Copies a bundle's entries into the cache. If any is damaged, none is copied. */
CLUTCH_API clutch_status clutch_cache_import(clutch_cache *cache, const clutch_bundle *bundle, size_t *count);

/* Reads a bundle in place, for what the folder lacks; each entry is checked when it is used. The caller's
 * `data` must outlive the cache. Binaries are code: attach and import only bundles that you trust. */
CLUTCH_API clutch_status clutch_cache_attach(clutch_cache *cache, const clutch_bundle *bundle);

typedef struct clutch_export_desc {
    /* The programs to export, with their tuning results. Default: all that the context has, and every result
     * that it has used. */
    clutch_program *const *programs;
    size_t program_count;
} clutch_export_desc;

/* Bundles what a context has used, as the cache of one model: its programs, its tuning results, and always
 * the choices that it has put or got. It works whatever the cache's storage or mode, and blocks while it
 * fetches any binary that the cache lacks. A program that the cache would bypass is left out. `bundle` and
 * `count` are as in clutch_cache_export, and `desc` may be NULL. */
CLUTCH_API clutch_status clutch_context_export_sized(clutch_context *context, const clutch_export_desc *desc,
                                                     size_t desc_size, clutch_bundle *bundle, size_t *count);
static inline clutch_status clutch_context_export(clutch_context *context, const clutch_export_desc *desc,
                                                  clutch_bundle *bundle, size_t *count)
{
    return clutch_context_export_sized(context, desc, sizeof *desc, bundle, count);
}

/* Checks a whole bundle, and attaches a copy of it to the context's cache, so the caller may free its own. It
 * writes nothing. Entries for another device or driver are never used, and nor is any while the cache is off.
 */
CLUTCH_API clutch_status clutch_context_import(clutch_context *context, const clutch_bundle *bundle,
                                               size_t *count);

enum { CLUTCH_MAX_CHOICE_SIZE = 1 << 20 };

/* Keeps a choice of the caller's own, such as a kernel's variant, under a name, for this device and driver.
 * The context has it from now on, and the cache stores it if it can, as a tuning entry. `size` may be 0. */
CLUTCH_API clutch_status clutch_context_put_choice(clutch_context *context, const char *name,
                                                   const void *value, size_t size);

/* Copies a choice into `value`, and gives its size unless `size` is NULL. CLUTCH_NOT_FOUND if there is none
 * that is sound, and CLUTCH_INVALID, with the size, if it has more than `capacity` bytes. */
CLUTCH_API clutch_status clutch_context_get_choice(clutch_context *context, const char *name, void *value,
                                                   size_t capacity, size_t *size);

/* Blocks until the context's programs are saved. Only a driver whose binaries are slow to fetch, as PoCL's
 * are, leaves any for the background. The context's end waits too, but an exit drops them, even if a
 * static's destructor then ends the context. */
CLUTCH_API clutch_status clutch_context_flush_cache(clutch_context *context);

/* Counts since the context was made. Asking again for a program that the context has built counts nowhere.
 * The log gives each reason at the level info, and at debug what has changed since a program of the same
 * label. */
typedef struct clutch_cache_stats {
    uint64_t hits;     /* Programs loaded with no compile. */
    uint64_t misses;   /* Programs compiled because the cache had nothing usable. */
    uint64_t bypassed; /* Programs compiled and not saved, on purpose. */
    uint64_t stored;   /* Entries written. */
    uint64_t missed_absent;
    uint64_t missed_damaged;
    uint64_t missed_refused; /* By the driver. */
    uint64_t missed_crashed; /* A process died while its driver loaded the entry. */
    uint64_t bypassed_off;
    uint64_t bypassed_include;      /* One could not be resolved with certainty. */
    uint64_t bypassed_time;         /* The source uses __DATE__, __TIME__ or __TIMESTAMP__. */
    uint64_t bypassed_crashed;      /* Its binary has crashed the driver twice running. */
    uint64_t by_workers;            /* Of all those compiled, the ones that worker processes compiled. */
    uint64_t bypassed_driver_cache; /* The driver's own cache serves the program better. */
    uint64_t native_hits; /* Of the hits, those that loaded machine code in place of NVIDIA's PTX. */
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
