/* cl_khr_priority_hints and cl_khr_throttle_hints: properties of a queue, with the same three values. */
#include "model.h"

static cl_int check_level(bool mine, int64_t value)
{
    return mine ? fake_check_hint(value == CL_QUEUE_PRIORITY_HIGH_KHR || value == CL_QUEUE_PRIORITY_MED_KHR ||
                                      value == CL_QUEUE_PRIORITY_LOW_KHR,
                                  value)
                : FAKE_NOT_MINE;
}

static cl_int check_priority(const fake_profile *profile, fake_setting_place place, uint64_t key,
                             int64_t value)
{
    (void)profile;
    return check_level(place == FAKE_QUEUE_PROPERTY && key == CL_QUEUE_PRIORITY_KHR, value);
}

static cl_int check_throttle(const fake_profile *profile, fake_setting_place place, uint64_t key,
                             int64_t value)
{
    (void)profile;
    return check_level(place == FAKE_QUEUE_PROPERTY && key == CL_QUEUE_THROTTLE_KHR, value);
}

const fake_extension fake_khr_priority = {.name = "cl_khr_priority_hints", .check_setting = check_priority};
const fake_extension fake_khr_throttle = {.name = "cl_khr_throttle_hints", .check_setting = check_throttle};
