/* cl_qcom_perf_hint and cl_qcom_priority_hint: properties of a context. */
#include "model.h"

/* The three values of each, from high to low, follow its key. */
enum { PERFORMANCE_KEY = 0x40C2, PRIORITY_KEY = 0x40C9 };

static cl_int check_level(int64_t hint, fake_setting_place place, uint64_t key, int64_t value)
{
    bool mine = place == FAKE_CONTEXT_PROPERTY && key == (uint64_t)hint;
    return mine ? fake_check_hint(value > hint && value <= hint + 3, value) : FAKE_NOT_MINE;
}

static cl_int check_performance(const fake_profile *profile, fake_setting_place place, uint64_t key,
                                int64_t value)
{
    (void)profile;
    return check_level(PERFORMANCE_KEY, place, key, value);
}

static cl_int check_priority(const fake_profile *profile, fake_setting_place place, uint64_t key,
                             int64_t value)
{
    (void)profile;
    return check_level(PRIORITY_KEY, place, key, value);
}

static fake_entry set_hint_entry = {"clSetPerfHintQCOM", 100, 0};

static cl_int change_hint(cl_context context, cl_uint hint)
{
    FAKE_NEED(context, FAKE_CONTEXT);
    cl_int status = fake_check_setting(context->base.profile, FAKE_CONTEXT_PROPERTY, PERFORMANCE_KEY, hint);
    if (!status) {
        fake_set_property(context->properties, PERFORMANCE_KEY, hint);
        fake_seen.context_properties = *context->properties;
    }
    return status;
}

static cl_int CL_API_CALL set_hint(cl_context context, cl_uint hint)
{
    cl_int status = fake_enter(&set_hint_entry);
    status = status ? status : change_hint(context, hint);
    fake_leave();
    return status;
}

const fake_extension fake_qcom_performance = {
    .name = "cl_qcom_perf_hint",
    .check_setting = check_performance,
    .functions = {{&set_hint_entry, (void (*)(void))set_hint}},
};

const fake_extension fake_qcom_priority = {.name = "cl_qcom_priority_hint", .check_setting = check_priority};
