/* cl_arm_non_uniform_work_group_size: a build flag for uneven groups before OpenCL C 2.0. */
#include "model.h"

static bool accepts_option(const fake_profile *profile, const char *option)
{
    (void)profile;
    return strcmp(option, "-cl-arm-non-uniform-work-group-size") == 0;
}

const fake_extension fake_arm_non_uniform = {.name = "cl_arm_non_uniform_work_group_size",
                                             .accepts_option = accepts_option};
