/* One stored entry, as it lies in a file or a bundle.
 *
 *   entry = magic:"CLUTCH-E" checksum:byte[16] version:u32 kind:u32 key:byte[16] strikes:u32 size:u32 field*
 *
 * Numbers are little-endian. The checksum is the digest of all that follows it. `size` is the number of
 * bytes in the fields. */
#ifndef CLUTCH_STORE_ENTRY_H
#define CLUTCH_STORE_ENTRY_H

#include "base/digest.h"
#include "base/fields.h"

#include <clutch/cache.h>

enum { CLUTCH__SEAL_SIZE = 24, CLUTCH__ENTRY_HEADER_SIZE = 56, CLUTCH__MAX_ENTRY_SIZE = 512 << 20 };

/* The strings that an entry of any kind may have. Each kind numbers its own fields from 16. */
enum { CLUTCH__FIELD_LABEL = 1, CLUTCH__FIELD_DEVICE, CLUTCH__FIELD_DETAILS, CLUTCH__FIELD_OWN = 16 };

typedef struct clutch__stored {
    uint32_t kind;    /* A clutch_cache_entry_kind. */
    uint32_t strikes; /* Crashes in a row while it was loaded. Each one empties the payload. */
    clutch__digest key;
    clutch__bytes payload;
} clutch__stored;

/* A seal is eight bytes of magic, and the checksum of what follows. `start` is where it began in `out`. */
void clutch__seal_begin(clutch__text *out, const char *magic);
void clutch__seal_end(clutch__text *out, size_t start);
clutch_status clutch__seal_check(clutch__bytes sealed);

/* Appends the entry to `out`. */
void clutch__entry_encode(const clutch__stored *entry, clutch__text *out);

/* Reads a header with no check, and gives the whole entry's size. */
uint64_t clutch__entry_peek(const char *header, clutch__stored *entry);

/* Checks the bytes, and that they have the entry's kind and key; the payload then points into them.
 * CLUTCH_DAMAGED says what is wrong, and CLUTCH_UNSUPPORTED is a later format. */
clutch_status clutch__entry_match(clutch__bytes bytes, clutch__stored *entry);

#endif
