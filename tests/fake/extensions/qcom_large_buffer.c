/* cl_qcom_large_buffer: a property of a buffer, and a build flag. */
#include "model.h"

static cl_int check_setting(const fake_profile *profile, fake_setting_place place, uint64_t key,
                            int64_t value)
{
    (void)profile;
    return place == FAKE_MEMORY_PROPERTY && key == 0x41A6 && value == 1 ? CL_SUCCESS : FAKE_NOT_MINE;
}

static bool accepts_option(const fake_profile *profile, const char *option)
{
    (void)profile;
    return strcmp(option, "-qcom-enable-large-buffer") == 0;
}

const fake_extension fake_qcom_large_buffer = {
    .name = "cl_qcom_large_buffer", .check_setting = check_setting, .accepts_option = accepts_option};
