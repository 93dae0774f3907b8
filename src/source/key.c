/* The part of a cache key that stands for the device. */
#include "source/key.h"

#include "base/os.h"

#include <stdlib.h>

clutch_status clutch__key_finish(clutch__text *fields, clutch__digest *key)
{
    clutch_status status = clutch__text_status(fields);
    *key = clutch__digest_of(fields->data, fields->size);
    clutch__text_free(fields);
    return status;
}

/* Stored entries are found by this digest: add to it only what is empty for everyone so far. */
clutch_status clutch__device_key(const clutch_device *device, clutch__digest *key)
{
    enum { ADDRESS_BITS = 1, FIRST_STRING = 16, VARIABLE_NAME = 64, VARIABLE_VALUE };
    static const char *const variables[] = {
        "POCL_EXTRA_BUILD_FLAGS",       "POCL_KERNELLIB_NAME",    "AMD_OCL_BUILD_OPTIONS",
        "AMD_OCL_BUILD_OPTIONS_APPEND", "OCLGRIND_BUILD_OPTIONS", "CL_CONFIG_CPU_TARGET_ARCH",
        "CLVK_CLSPV_OPTIONS",           "RUSTICL_FEATURES",
    };
    char *platform_vendor = NULL;
    clutch_status status = clutch__platform_string(device->platform, CL_PLATFORM_VENDOR, &platform_vendor);
    if (status)
        return status;
    const clutch_device_info *info = &device->info;
    const char *strings[] = {info->platform_name,    info->platform_version, info->name,
                             info->vendor,           info->version,          info->driver_version,
                             info->language_version, info->extensions,       platform_vendor};
    clutch__text fields = {0};
    clutch__put_number_field(&fields, ADDRESS_BITS, info->address_bits);
    for (uint32_t i = 0; i < CLUTCH__COUNT(strings); i++)
        clutch__put_string_field(&fields, FIRST_STRING + i, strings[i]);
    free(platform_vendor);
    for (size_t i = 0; i < CLUTCH__COUNT(variables); i++) {
        char value[CLUTCH__PATH_SIZE];
        if (clutch__os_variable(variables[i], value)) {
            clutch__put_string_field(&fields, VARIABLE_NAME, variables[i]);
            clutch__put_string_field(&fields, VARIABLE_VALUE, value);
        }
    }
    return clutch__key_finish(&fields, key);
}
