/* cl_nv_device_attribute_query, as far as the compute capability. */
#include "model.h"

static cl_int device_info(const fake_profile *profile, cl_device_info name, fake_query query)
{
    enum { MAJOR = 0x4000, MINOR };
    if (name != MAJOR && name != MINOR)
        return FAKE_NOT_MINE;
    return FAKE_ANSWER(query, cl_uint,
                       name == MAJOR ? profile->compute_capability / 10 : profile->compute_capability % 10);
}

const fake_extension fake_nv_attributes = {.name = "cl_nv_device_attribute_query",
                                           .device_info = device_info};
