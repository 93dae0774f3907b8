/* cl_arm_printf: what kernels print goes to the context's callback, or nowhere. */
#include "model.h"

typedef void(CL_CALLBACK *print_callback)(const char *text, size_t length, size_t complete, void *user);

static cl_int check_setting(const fake_profile *profile, fake_setting_place place, uint64_t key,
                            int64_t value)
{
    (void)profile;
    if (place != FAKE_CONTEXT_PROPERTY || (key != CL_PRINTF_CALLBACK_ARM && key != CL_PRINTF_BUFFERSIZE_ARM))
        return FAKE_NOT_MINE;
    return value ? CL_SUCCESS : FAKE_REFUSE(CL_INVALID_PROPERTY, "the printf callback or buffer size is 0");
}

/* The text has no terminator, so that a callback which ignores the length goes wrong. */
static void deliver(const fake_callback *callback)
{
    size_t length = strlen(callback->text);
    callback->text[length] = '?';
    ((print_callback)callback->function)(callback->text, length, 1, callback->user);
}

static void print(cl_context context, char *text)
{
    intptr_t address = (intptr_t)fake_property(context->properties, CL_PRINTF_CALLBACK_ARM, 0);
    fake_callback callback = {.run = deliver, .user = context->user, .text = text};
    memcpy((void *)&callback.function, &address, sizeof address);
    if (address && *text)
        fake_call_later(callback);
    else
        free(text);
}

const fake_extension fake_arm_printf = {
    .name = "cl_arm_printf", .check_setting = check_setting, .print = print};
