/* Many entries in one file, of which a reader needs only the index.
 *
 *   bundle = magic:"CLUTCH-B" checksum:byte[16] version:u32 count:u32 row[count] entry*
 *   row    = kind:u32 key:byte[16] offset:u64 size:u64
 *
 * The checksum covers the version, the count and the rows. Rows rise by the bytes of their kind and key.
 * Offsets count from the end of the rows, and each entry begins where the one before ends. */
#ifndef CLUTCH_STORE_BUNDLE_H
#define CLUTCH_STORE_BUNDLE_H

#include "store/entry.h"

enum { CLUTCH__MAX_BUNDLE_ENTRIES = 1 << 20, CLUTCH__MAX_BUNDLE_SIZE = INT32_MAX };

typedef struct clutch__bundle_reader {
    struct clutch__bundle_reader *next;
    const char *data; /* The caller's; NULL for a file, which is read rather than mapped, as it may shrink. */
    clutch__text own_data; /* Holds `data`, if that is a copy. */
    int file;
    uint64_t size;
    size_t count;
    clutch__text head; /* The header and the rows. */
} clutch__bundle_reader;

/* Checks the index, and no entry. */
clutch_status clutch__bundle_open(const clutch_bundle *bundle, clutch__bundle_reader **reader);
void clutch__bundles_close(clutch__bundle_reader *first);

/* The row with the entry's kind and key, or `count`. */
size_t clutch__bundle_find(const clutch__bundle_reader *reader, const clutch__stored *entry);

/* The size of all its entries of one kind. */
uint64_t clutch__bundle_bytes(const clutch__bundle_reader *reader, clutch_cache_entry_kind kind);

/* Reads and checks the entry of a row. Its payload may point into `holder`. */
clutch_status clutch__bundle_entry(const clutch__bundle_reader *reader, size_t index, clutch__stored *entry,
                                   clutch__text *holder);

/* Makes a bundle of sound entries that lie end to end in `entries`, in any order. */
clutch_status clutch__bundle_write(clutch__bytes entries, size_t count, clutch__text *out);

#endif
