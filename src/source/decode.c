/* Source text as people save it, made into the one form that drivers all accept. */
#include "source/decode.h"

#include "base/file.h"
#include "source/scan.h"

#include <string.h>

static void put_code(clutch__text *out, uint32_t code)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned char bytes[4];
    size_t extra = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = extra; i > 0; i--, code >>= 6)
        bytes[i] = (unsigned char)(0x80 | (code & 0x3F));
    bytes[0] = (unsigned char)(leads[extra] | code);
    clutch__text_append(out, bytes, extra + 1);
}

static uint32_t unit_at(const unsigned char *bytes, bool big_endian)
{
    return (uint32_t)bytes[big_endian] | (uint32_t)bytes[!big_endian] << 8;
}

static void widen_utf16(const unsigned char *bytes, size_t size, bool big_endian, clutch__text *out)
{
    for (size_t at = 0; at + 1 < size; at += 2) {
        uint32_t code = unit_at(bytes + at, big_endian);
        uint32_t low = at + 3 < size ? unit_at(bytes + at + 2, big_endian) : 0;
        if (code >> 10 == 0x36 && low >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
            at += 2;
        }
        put_code(out, code >> 11 == 0x1B ? 0xFFFD : code);
    }
}

/* The length of the run that needs no change: ASCII but for NUL and CR, taken eight bytes at a time. */
static size_t plain_run(const char *bytes, size_t size)
{
    const uint64_t ones = UINT64_MAX / 255;
    size_t at = 0;
    for (; at + 8 <= size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, 8);
        if ((word | (word - ones) | ((word ^ ones * '\r') - ones)) & ones << 7)
            break;
    }
    while (at < size && bytes[at] && bytes[at] != '\r' && !(bytes[at] & 0x80))
        at++;
    return at;
}

/* Returns the bytes taken. A mark is dropped at the start of any line, since files get joined. */
static size_t copy_character(const char *bytes, size_t size, bool starts_line, clutch__text *out)
{
    size_t length = clutch__utf8_length(bytes, size);
    if (!length)
        put_code(out, (unsigned char)*bytes);
    else if (!starts_line || length != 3 || memcmp(bytes, "\xEF\xBB\xBF", 3) != 0)
        clutch__text_append(out, bytes, length);
    return length ? length : 1;
}

static clutch_status clean_utf8(const char *bytes, size_t size, const char *name, clutch__text *out)
{
    /* Embedded arrays end in a NUL, and DOS files in a Ctrl-Z. */
    while (size && (bytes[size - 1] == '\0' || bytes[size - 1] == '\x1A'))
        size--;
    size_t start = out->size;
    for (size_t at = 0; at < size;) {
        size_t length = plain_run(bytes + at, size - at);
        if (length) {
            clutch__text_append(out, bytes + at, length);
        } else if (bytes[at] == '\0') {
            return CLUTCH__FAIL(CLUTCH_INVALID, "\"%s\" is not text: it has a NUL at byte %zu", name, at);
        } else if (bytes[at] == '\r') {
            length = at + 1 < size && bytes[at + 1] == '\n' ? 2 : 1;
            clutch__text_add(out, "\n");
        } else {
            length = copy_character(bytes + at, size - at,
                                    out->size == start || out->data[out->size - 1] == '\n', out);
        }
        at += length;
    }
    if (out->size == start || out->data[out->size - 1] != '\n')
        clutch__text_add(out, "\n");
    if (!out->failed)
        clutch__blank_hard_spaces(out->data + start);
    return clutch__text_status(out);
}

clutch_status clutch__source_decode(const char *bytes, size_t size, const char *name, clutch__text *out)
{
    if (size > CLUTCH__MAX_SOURCE_SIZE)
        return CLUTCH__FAIL(CLUTCH_INVALID, "\"%s\" has %zu bytes, but the limit is %d", name, size,
                            CLUTCH__MAX_SOURCE_SIZE);
    /* With no mark, UTF-16 shows by the zero halves of its first two ASCII characters. */
    const unsigned char *raw = (const unsigned char *)bytes;
    bool four = size >= 4 && size % 2 == 0;
    bool little =
        (size >= 2 && unit_at(raw, false) == 0xFEFF) || (four && raw[0] && !raw[1] && raw[2] && !raw[3]);
    bool big =
        (size >= 2 && unit_at(raw, true) == 0xFEFF) || (four && !raw[0] && raw[1] && !raw[2] && raw[3]);
    if (!little && !big)
        return clean_utf8(bytes, size, name, out);

    clutch__text utf8 = {0};
    widen_utf16(raw, size, big, &utf8);
    clutch_status status = clutch__text_status(&utf8);
    if (!status)
        status = clean_utf8(utf8.data, utf8.size, name, out);
    clutch__text_free(&utf8);
    return status;
}

clutch_status clutch__source_read(const char *path, clutch__text *out)
{
    clutch__text raw = {0};
    clutch_status status = clutch__file_read(path, CLUTCH__MAX_SOURCE_SIZE, &raw);
    if (!status)
        status = clutch__source_decode(raw.data, raw.size, path, out);
    clutch__text_free(&raw);
    return status;
}
