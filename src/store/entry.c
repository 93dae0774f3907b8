/* Writes and checks one stored entry. */
#include "store/entry.h"

enum { VERSION = 1, MAGIC_SIZE = 8, CHECKED_FROM = MAGIC_SIZE + sizeof(clutch__digest) };
static const char magic[] = "CLUTCH-E";

void clutch__entry_encode(const clutch__stored *entry, clutch__text *out)
{
    size_t start = out->size;
    clutch__digest checksum = {0};
    clutch__text_append(out, magic, MAGIC_SIZE);
    clutch__text_append(out, &checksum, sizeof checksum);
    clutch__put_u32(out, VERSION);
    clutch__put_u32(out, entry->kind);
    clutch__text_append(out, &entry->key, sizeof entry->key);
    clutch__put_u64(out, entry->payload.size);
    clutch__text_append(out, entry->payload.data, entry->payload.size);
    if (out->failed)
        return;
    checksum = clutch__digest_of(out->data + start + CHECKED_FROM, out->size - start - CHECKED_FROM);
    memcpy(out->data + start + MAGIC_SIZE, &checksum, sizeof checksum);
}

clutch_status clutch__entry_decode(clutch__bytes bytes, clutch__stored *entry)
{
    if (bytes.size < CLUTCH__ENTRY_HEADER_SIZE)
        return CLUTCH__FAIL(CLUTCH_DAMAGED, "it is cut short, at %zu bytes", bytes.size);
    if (memcmp(clutch__take_bytes(&bytes, MAGIC_SIZE).data, magic, MAGIC_SIZE) != 0)
        return CLUTCH__FAIL(CLUTCH_DAMAGED, "it is not a Clutch cache entry");
    clutch__bytes checksum = clutch__take_bytes(&bytes, sizeof(clutch__digest));
    clutch__digest actual = clutch__digest_of(bytes.data, bytes.size);
    if (memcmp(checksum.data, &actual, sizeof actual) != 0)
        return CLUTCH__FAIL(CLUTCH_DAMAGED, "its checksum is wrong");

    uint32_t version = clutch__take_u32(&bytes);
    if (version != VERSION)
        return CLUTCH__FAIL(CLUTCH_UNSUPPORTED, "it has format %u, and this release reads format %d",
                            (unsigned)version, VERSION);
    entry->kind = clutch__take_u32(&bytes);
    memcpy(&entry->key, clutch__take_bytes(&bytes, sizeof entry->key).data, sizeof entry->key);
    entry->payload = clutch__take_bytes(&bytes, clutch__take_u64(&bytes));
    return bytes.failed || bytes.size ? CLUTCH__FAIL(CLUTCH_DAMAGED, "its length is wrong") : CLUTCH_OK;
}
