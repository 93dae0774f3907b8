/* The fake's binaries:
 *
 *   binary = checksum device driver options compiled source
 *
 * The checksum is 8 bytes of FNV-1a over the rest, and the rest are strings that each end with a zero. */
#include "program.h"

enum { DEVICE, DRIVER, OPTIONS, COMPILED, SOURCE, FIELD_COUNT };

static uint64_t checksum(const unsigned char *bytes, size_t size)
{
    uint64_t sum = 0xCBF29CE484222325U;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ bytes[i]) * 0x100000001B3U;
    return sum;
}

unsigned char *fake_write_binary(cl_program program, size_t *size)
{
    const fake_profile *profile = program->device->base.profile;
    const char *fields[FIELD_COUNT] = {profile->name, profile->driver_version, program->binary_options,
                                       program->compiled, program->source};
    *size = sizeof(uint64_t);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        *size += strlen(fields[i]) + 1;
    unsigned char *binary = fake_allocate(*size);
    for (size_t i = 0, at = sizeof(uint64_t); i < FIELD_COUNT; at += strlen(fields[i++]) + 1)
        memcpy(binary + at, fields[i], strlen(fields[i]) + 1);
    uint64_t sum = checksum(binary + sizeof sum, *size - sizeof sum);
    return memcpy(binary, &sum, sizeof sum);
}

cl_int fake_read_binary(cl_program program, const unsigned char *binary, size_t size)
{
    uint64_t sum = size > sizeof sum ? checksum(binary + sizeof sum, size - sizeof sum) : 0;
    if (size <= sizeof sum || memcmp(binary, &sum, sizeof sum) != 0)
        return FAKE_REFUSE(CL_INVALID_BINARY, "the binary is damaged; real drivers may crash on it");
    const char *fields[FIELD_COUNT] = {(const char *)binary + sizeof sum};
    for (size_t i = 1; i < FIELD_COUNT; i++)
        fields[i] = fields[i - 1] + strlen(fields[i - 1]) + 1;
    const fake_profile *profile = program->device->base.profile;
    if (strcmp(fields[DEVICE], profile->name) != 0 || strcmp(fields[DRIVER], profile->driver_version) != 0)
        return FAKE_REFUSE(CL_INVALID_BINARY, "the binary is for %s with driver %s", fields[DEVICE],
                           fields[DRIVER]);
    if (strcmp(fake_told.refuse_binary, "abort") == 0)
        abort();
    if (strcmp(fake_told.refuse_binary, "load") == 0)
        return CL_INVALID_BINARY;
    program->binary_options = fake_copy_text(fields[OPTIONS]);
    fake_append_text(&program->compiled, fields[COMPILED]);
    fake_append_text(&program->source, fields[SOURCE]);
    return CL_SUCCESS;
}
