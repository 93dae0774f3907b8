/* Samplers. */
#include "model.h"

FAKE_DEFINE_COUNTING(sampler, cl_sampler, FAKE_SAMPLER)

static cl_sampler create_sampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                                 cl_filter_mode filter, cl_int *error)
{
    FAKE_NEED_FOR_OBJECT(context, FAKE_CONTEXT);
    if (addressing < CL_ADDRESS_NONE || addressing > CL_ADDRESS_MIRRORED_REPEAT ||
        filter < CL_FILTER_NEAREST || filter > CL_FILTER_LINEAR)
        return fake_no_object(error,
                              FAKE_REFUSE(CL_INVALID_VALUE, "the addressing or filter mode is unknown"));
    cl_sampler sampler = fake_create(FAKE_SAMPLER, context, NULL);
    sampler->normalized = normalized;
    sampler->addressing = addressing;
    sampler->filter = filter;
    return sampler;
}

const clutch__api fake_sampler_part = {
    .clCreateSampler = create_sampler,
    .clRetainSampler = retain_sampler,
    .clReleaseSampler = release_sampler,
};
