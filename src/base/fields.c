/* Writes and reads the numbers and tagged fields of stored data. */
#include "base/fields.h"

#include <string.h>

void clutch__put_u32(clutch__text *out, uint32_t value)
{
    uint8_t bytes[] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
    clutch__text_append(out, bytes, sizeof bytes);
}

void clutch__put_u64(clutch__text *out, uint64_t value)
{
    clutch__put_u32(out, (uint32_t)value);
    clutch__put_u32(out, (uint32_t)(value >> 32));
}

void clutch__put_field(clutch__text *out, uint32_t tag, const void *data, size_t size)
{
    out->failed |= size >= UINT32_MAX;
    clutch__put_u32(out, tag);
    clutch__put_u32(out, (uint32_t)size);
    clutch__text_append(out, data, size);
}

void clutch__put_number_field(clutch__text *out, uint32_t tag, uint64_t value)
{
    clutch__put_u32(out, tag);
    clutch__put_u32(out, sizeof value);
    clutch__put_u64(out, value);
}

void clutch__put_string_field(clutch__text *out, uint32_t tag, const char *string)
{
    clutch__put_field(out, tag, string, strlen(string) + 1);
}

clutch__bytes clutch__take_bytes(clutch__bytes *in, uint64_t size)
{
    if (in->failed || size > in->size) {
        in->failed = true;
        return (clutch__bytes){.failed = true};
    }
    clutch__bytes taken = clutch__bytes_of(in->data, (size_t)size);
    if (size) {
        in->data += size;
        in->size -= (size_t)size;
    }
    return taken;
}

uint32_t clutch__take_u32(clutch__bytes *in)
{
    clutch__bytes bytes = clutch__take_bytes(in, 4);
    uint32_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value |= (uint32_t)(unsigned char)bytes.data[i] << (8 * i);
    return value;
}

uint64_t clutch__take_u64(clutch__bytes *in)
{
    uint64_t low = clutch__take_u32(in);
    return low | (uint64_t)clutch__take_u32(in) << 32;
}

bool clutch__take_field(clutch__bytes *in, uint32_t *tag, clutch__bytes *value)
{
    if (!in->size)
        return false;
    *tag = clutch__take_u32(in);
    *value = clutch__take_bytes(in, clutch__take_u32(in));
    return !in->failed;
}

clutch__bytes clutch__field(clutch__bytes fields, uint32_t tag)
{
    uint32_t found = 0;
    clutch__bytes value;
    while (clutch__take_field(&fields, &found, &value))
        if (found == tag)
            return value;
    return (clutch__bytes){.failed = true};
}

uint64_t clutch__number_field(clutch__bytes fields, uint32_t tag)
{
    clutch__bytes value = clutch__field(fields, tag);
    return clutch__take_u64(&value);
}

const char *clutch__string_field(clutch__bytes fields, uint32_t tag)
{
    clutch__bytes value = clutch__field(fields, tag);
    return value.size && value.data[value.size - 1] == '\0' ? value.data : "";
}
