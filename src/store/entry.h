/* One stored entry, as it lies in a file.
 *
 *   entry = magic:"CLUTCH-E" checksum:byte[16] version:u32 kind:u32 key:byte[16] size:u64 payload:byte[size]
 *
 * Numbers are little-endian. The checksum is the digest of all that follows it. */
#ifndef CLUTCH_STORE_ENTRY_H
#define CLUTCH_STORE_ENTRY_H

#include "base/digest.h"
#include "base/fields.h"

typedef enum clutch__stored_kind {
    CLUTCH__STORED_PROGRAM = 1,
} clutch__stored_kind;

enum { CLUTCH__ENTRY_HEADER_SIZE = 56, CLUTCH__MAX_ENTRY_SIZE = 512 << 20 };

typedef struct clutch__stored {
    uint32_t kind;
    clutch__digest key;
    clutch__bytes payload;
} clutch__stored;

/* Appends the entry to `out`. */
void clutch__entry_encode(const clutch__stored *entry, clutch__text *out);

/* The payload then points into `bytes`. CLUTCH_DAMAGED says what is wrong; CLUTCH_UNSUPPORTED is a later
 * format. */
clutch_status clutch__entry_decode(clutch__bytes bytes, clutch__stored *entry);

#endif
