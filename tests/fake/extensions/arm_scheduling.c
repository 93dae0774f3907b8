/* cl_arm_scheduling_controls: each control needs its bit in the profile's `scheduling_controls`. */
#include "model.h"

static const struct {
    fake_setting_place place;
    uint64_t key;
    uint64_t bits; /* Any one of them. */
} controls[] = {
    {FAKE_QUEUE_PROPERTY, CL_QUEUE_KERNEL_BATCHING_ARM, CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM},
    {FAKE_QUEUE_PROPERTY, CL_QUEUE_DEFERRED_FLUSH_ARM, CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM},
    {FAKE_EXEC_INFO, CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_ARM,
     CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM},
    {FAKE_EXEC_INFO, CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM,
     CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM},
};

static cl_int check_setting(const fake_profile *profile, fake_setting_place place, uint64_t key,
                            int64_t value)
{
    bool in_steps = key == CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM &&
                    !(profile->scheduling_controls & CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM);
    if (in_steps && (value < -31 || value > 31))
        return FAKE_REFUSE(CL_INVALID_VALUE, "a batch size modifier of %d is not from -31 to 31", (int)value);
    for (size_t i = 0; i < FAKE_COUNT(controls); i++)
        if (controls[i].place == place && controls[i].key == key &&
            (controls[i].bits & profile->scheduling_controls))
            return CL_SUCCESS;
    return FAKE_NOT_MINE;
}

static cl_int device_info(const fake_profile *profile, cl_device_info name, fake_query query)
{
    return name == CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM
               ? FAKE_ANSWER(query, cl_bitfield, profile->scheduling_controls)
               : FAKE_NOT_MINE;
}

static bool accepts_option(const fake_profile *profile, const char *option)
{
    return (profile->scheduling_controls & CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM) &&
           fake_has_word("-fregister-allocation=32 -fregister-allocation=64", option);
}

const fake_extension fake_arm_scheduling = {
    .name = "cl_arm_scheduling_controls",
    .device_info = device_info,
    .check_setting = check_setting,
    .accepts_option = accepts_option,
};
