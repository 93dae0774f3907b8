/* Checks arguments against a kernel's signature, and hands them to the driver. */
#include "launch/arguments.h"

#include "base/types.h"
#include "memory/memory.h"

#include <inttypes.h>

enum { MAX_VALUE_SIZE = 1 << 16, LARGEST_VECTOR = 16 * 8 };

static clutch_status blame(clutch_status status, const clutch_kernel *kernel, size_t index)
{
    const clutch__parameter *parameter = &kernel->slots[index].parameter;
    if (parameter->kind == CLUTCH__TAKES_ANYTHING)
        clutch__error_prefix("argument %zu", index);
    else
        clutch__error_prefix("argument %zu (%s%s %s)", index,
                             parameter->kind == CLUTCH__TAKES_LOCAL ? "local " : "", parameter->type_name,
                             parameter->name);
    return status;
}

static bool is_number(const clutch_arg *arg)
{
    return arg->kind == CLUTCH_ARG_SCALAR || arg->kind == CLUTCH_ARG_VECTOR;
}

static clutch_status check_form(const clutch_context *context, const clutch_arg *arg)
{
    const clutch__memory *memory = clutch__memory_of(arg);
    if (arg->kind == CLUTCH_ARG_UNSET || arg->kind > CLUTCH_ARG_LOCAL ||
        (is_number(arg) && arg->type >= CLUTCH__TYPE_COUNT))
        return CLUTCH__FAIL(CLUTCH_INVALID, "it is not set; make it with a clutch_arg function");
    if (memory)
        return clutch__same_context(context, memory->context, "it");
    if (arg->kind != CLUTCH_ARG_BUFFER && arg->kind != CLUTCH_ARG_SCALAR && arg->kind != CLUTCH_ARG_LOCAL &&
        !arg->value.data)
        return CLUTCH__FAIL(CLUTCH_INVALID, "it is NULL");
    if (arg->kind == CLUTCH_ARG_VECTOR &&
        (arg->size < 2 || (arg->size > 4 && arg->size != 8 && arg->size != 16)))
        return CLUTCH__FAIL(CLUTCH_INVALID, "a vector has 2, 3, 4, 8 or 16 lanes, not %u",
                            (unsigned)arg->size);
    uint64_t limit = arg->kind == CLUTCH_ARG_LOCAL ? context->device->info.local_memory : MAX_VALUE_SIZE;
    if ((arg->kind == CLUTCH_ARG_LOCAL || arg->kind == CLUTCH_ARG_BYTES) && (!arg->size || arg->size > limit))
        return CLUTCH__FAIL(CLUTCH_INVALID, "%s of %u bytes is not from 1 to %" PRIu64,
                            arg->kind == CLUTCH_ARG_LOCAL ? "local memory" : "a value", (unsigned)arg->size,
                            limit);
    return CLUTCH_OK;
}

/* An integer of the other signedness means the same exactly when its top bit is clear. */
static bool number_fits(const clutch__parameter *parameter, const clutch_arg *arg)
{
    const clutch__type *wanted = &clutch__types[parameter->type];
    if (arg->kind == CLUTCH_ARG_BYTES)
        return arg->size == wanted->size * (parameter->lanes == 3 ? 4 : parameter->lanes);
    size_t lanes = arg->kind == CLUTCH_ARG_VECTOR ? arg->size : 1;
    if (!is_number(arg) || lanes != parameter->lanes)
        return false;
    const clutch__type *given = &clutch__types[arg->type];
    if (given == wanted)
        return true;
    if (!given->integer || !wanted->integer || given->size != wanted->size)
        return false;
    const unsigned char *bytes = arg->kind == CLUTCH_ARG_VECTOR ? arg->value.data : (const void *)&arg->value;
    for (size_t lane = 1; lane <= lanes; lane++)
        if (bytes[lane * given->size - 1] & 0x80)
            return false;
    return true;
}

static bool fits(const clutch__parameter *parameter, const clutch_arg *arg)
{
    switch (parameter->kind) {
    case CLUTCH__TAKES_POINTER:
        return arg->kind == CLUTCH_ARG_BUFFER;
    case CLUTCH__TAKES_LOCAL:
        return arg->kind == CLUTCH_ARG_LOCAL;
    case CLUTCH__TAKES_IMAGE:
        return arg->kind == CLUTCH_ARG_IMAGE;
    case CLUTCH__TAKES_NUMBER:
        return number_fits(parameter, arg);
    case CLUTCH__TAKES_FLOATING:
    case CLUTCH__TAKES_INTEGER:
        return arg->kind == CLUTCH_ARG_BYTES ||
               (is_number(arg) &&
                clutch__types[arg->type].integer == (parameter->kind == CLUTCH__TAKES_INTEGER));
    case CLUTCH__TAKES_VALUE:
        return is_number(arg) || arg->kind == CLUTCH_ARG_BYTES;
    case CLUTCH__TAKES_OBJECT:
        return !is_number(arg) && arg->kind != CLUTCH_ARG_LOCAL;
    default:
        return true;
    }
}

static clutch_status explain_mismatch(const clutch__parameter *parameter, const clutch_arg *arg)
{
    static const char *const kinds[] = {[CLUTCH_ARG_BUFFER] = "a buffer",
                                        [CLUTCH_ARG_IMAGE] = "an image",
                                        [CLUTCH_ARG_LOCAL] = "local memory"};
    if (arg->kind == CLUTCH_ARG_BYTES)
        return CLUTCH__FAIL(CLUTCH_INVALID, "it was given %u plain bytes%s", (unsigned)arg->size,
                            parameter->kind == CLUTCH__TAKES_POINTER || parameter->kind == CLUTCH__TAKES_IMAGE
                                ? "; wrap a cl_mem with clutch_buffer_wrap or clutch_image_wrap"
                                : "");
    if (!is_number(arg))
        return CLUTCH__FAIL(CLUTCH_INVALID, "it was given %s", kinds[arg->kind]);

    const clutch__type *given = &clutch__types[arg->type];
    const clutch__type *wanted = &clutch__types[parameter->type];
    const char *advice = "";
    if (parameter->kind == CLUTCH__TAKES_NUMBER &&
        parameter->lanes == (arg->kind == CLUTCH_ARG_VECTOR ? arg->size : 1))
        advice = given->integer && wanted->integer && given->size == wanted->size
                     ? ", with a value that does not fit"
                     : "; convert it";
    /* A precision of 0 prints nothing for a scalar's 0 lanes. */
    return CLUTCH__FAIL(CLUTCH_INVALID, "it was given %s%.0u%s", given->name,
                        arg->kind == CLUTCH_ARG_VECTOR ? (unsigned)arg->size : 0, advice);
}

clutch_status clutch__check_argument(const clutch_kernel *kernel, size_t index, const clutch_arg *arg)
{
    const clutch__parameter *parameter = &kernel->slots[index].parameter;
    clutch_status status = check_form(kernel->context, arg);
    if (!status && !fits(parameter, arg))
        status = explain_mismatch(parameter, arg);
    return status ? blame(status, kernel, index) : CLUTCH_OK;
}

size_t clutch__pointed_size(const clutch_arg *arg)
{
    if (arg->kind == CLUTCH_ARG_VECTOR)
        return (size_t)clutch__types[arg->type].size * (arg->size == 3 ? 4 : arg->size);
    return arg->kind == CLUTCH_ARG_BYTES ? arg->size : 0;
}

const void *clutch__argument_bytes(const clutch_arg *arg, size_t *size)
{
    static const cl_mem none = NULL;
    const clutch__memory *memory = clutch__memory_of(arg);
    switch (arg->kind) {
    case CLUTCH_ARG_SCALAR:
        *size = clutch__types[arg->type].size;
        return &arg->value;
    case CLUTCH_ARG_VECTOR:
    case CLUTCH_ARG_BYTES:
        *size = clutch__pointed_size(arg);
        return arg->value.data;
    case CLUTCH_ARG_LOCAL:
        *size = arg->size;
        return NULL;
    default:
        *size = sizeof(cl_mem);
        return memory ? &memory->handle : &none;
    }
}

static cl_int set_vector(const clutch_kernel *kernel, cl_uint index, const clutch_arg *arg)
{
    _Alignas(LARGEST_VECTOR) unsigned char padded[LARGEST_VECTOR] = {0};
    memcpy(padded, arg->value.data, (size_t)clutch__types[arg->type].size * arg->size);
    return kernel->context->api->clSetKernelArg(kernel->handle, index, clutch__pointed_size(arg), padded);
}

static inline cl_int set_memory(const clutch__api *api, cl_kernel kernel, cl_uint index,
                                const clutch__memory *memory)
{
    return memory->svm ? api->clSetKernelArgSVMPointer(kernel, index, memory->svm)
                       : api->clSetKernelArg(kernel, index, sizeof(cl_mem), &memory->handle);
}

static cl_int set_argument(const clutch_kernel *kernel, cl_uint index, const clutch_arg *arg)
{
    const clutch__api *api = kernel->context->api;
    const clutch__memory *memory = clutch__memory_of(arg);
    if (memory)
        return set_memory(api, kernel->handle, index, memory);
    if (arg->kind == CLUTCH_ARG_VECTOR)
        return set_vector(kernel, index, arg);
    size_t size = 0;
    const void *bytes = clutch__argument_bytes(arg, &size);
    return api->clSetKernelArg(kernel->handle, index, size, bytes);
}

__attribute__((cold)) static clutch_status refused(clutch_kernel *kernel, size_t index, cl_int error)
{
    kernel->slots[index].bound = (clutch_arg){0};
    return blame(clutch__opencl_fail(error, "clSetKernelArg"), kernel, index);
}

/* Any argument, with all the checks. Not inlined, which leaves the registers to the common cases. */
__attribute__((noinline)) static clutch_status bind_checked(clutch_kernel *kernel, clutch_queue *queue,
                                                            size_t index, const clutch_arg *arg, bool trusted)
{
    clutch_status status = clutch__check_argument(kernel, index, arg);
    const clutch__memory *memory = clutch__memory_of(arg);
    if (!status && memory && queue)
        status = clutch__memory_use(memory, queue);
    if (status)
        return status;
    clutch_arg *bound = &kernel->slots[index].bound;
    clutch_arg known = *arg;
    if (memory || arg->kind == CLUTCH_ARG_BUFFER)
        known.value.u64 = memory ? memory->serial : 0;
    bool by_pointer = arg->kind == CLUTCH_ARG_VECTOR || arg->kind == CLUTCH_ARG_BYTES;
    if (trusted && !by_pointer && known.value.u64 == bound->value.u64 &&
        memcmp(&known, bound, offsetof(clutch_arg, value)) == 0)
        return CLUTCH_OK;
    *bound = known;
    cl_int error = set_argument(kernel, (cl_uint)index, arg);
    return error ? refused(kernel, index, error) : CLUTCH_OK;
}

/* These two are the cases that every frame repeats. Each is like the argument before it, which passed the
 * longer checks. */
static bool is_like_scalar(const clutch__slot *slot, const clutch_arg *arg)
{
    return arg->kind == CLUTCH_ARG_SCALAR && slot->bound.kind == CLUTCH_ARG_SCALAR &&
           arg->type == slot->bound.type &&
           (arg->type == slot->parameter.type || slot->parameter.kind != CLUTCH__TAKES_NUMBER);
}

static bool is_like_memory(const clutch_kernel *kernel, const clutch__slot *slot, const clutch_arg *arg)
{
    const clutch__memory *memory = clutch__memory_of(arg);
    return memory && arg->kind == slot->bound.kind && memory->context == kernel->context;
}

clutch_status clutch__bind_arguments(clutch_kernel *kernel, clutch_queue *queue, const clutch_arg *args,
                                     size_t count)
{
    const clutch__api *api = kernel->context->api;
    bool trusted = !atomic_load_explicit(&kernel->exposed, memory_order_relaxed);
    uint64_t local_memory = 0;
    clutch__slot *slot = kernel->slots;
    const clutch_arg *arg = args;
    for (cl_uint i = 0; i < (cl_uint)count; i++, slot++, arg++) {
        clutch_status status = CLUTCH_OK;
        cl_int error = CL_SUCCESS;
        if (is_like_scalar(slot, arg)) {
            if (arg->value.u64 == slot->bound.value.u64 && trusted)
                continue;
            slot->bound.value.u64 = arg->value.u64;
            error = api->clSetKernelArg(kernel->handle, i, clutch__types[arg->type].size, &arg->value);
        } else if (is_like_memory(kernel, slot, arg)) {
            const clutch__memory *memory = clutch__memory_of(arg);
            if (queue && (status = clutch__memory_use(memory, queue)) != CLUTCH_OK)
                return status;
            if (memory->serial == slot->bound.value.u64 && trusted)
                continue;
            slot->bound.value.u64 = memory->serial;
            error = set_memory(api, kernel->handle, i, memory);
        } else if ((status = bind_checked(kernel, queue, i, arg, trusted)) != CLUTCH_OK) {
            return status;
        } else if (arg->kind == CLUTCH_ARG_LOCAL) {
            local_memory += arg->size;
        }
        if (error)
            return refused(kernel, i, error);
    }
    /* For a caller's own kernel the driver may have counted its local arguments already. */
    uint64_t own = trusted ? kernel->info.local_memory : 0;
    const clutch_device_info *device = &kernel->context->device->info;
    if (local_memory && local_memory + own > device->local_memory)
        return CLUTCH__FAIL(CLUTCH_INVALID, "it needs %" PRIu64 " bytes of local memory, but %s has %" PRIu64,
                            local_memory + own, device->name, device->local_memory);
    return CLUTCH_OK;
}

clutch_status clutch__bind_batch_modifier(clutch_kernel *kernel, int32_t modifier)
{
    enum { BATCH_SIZE_MODIFIER_ARM = 0x41E6 };
    if (modifier == kernel->batch_modifier)
        return CLUTCH_OK;
    cl_int error = kernel->context->api->clSetKernelExecInfo(kernel->handle, BATCH_SIZE_MODIFIER_ARM,
                                                             sizeof modifier, &modifier);
    if (!error)
        kernel->batch_modifier = modifier;
    return clutch__opencl_check(error, "clSetKernelExecInfo");
}

clutch_status clutch__bind_reached(clutch_kernel *kernel, clutch_queue *queue, clutch_buffer *const *buffers,
                                   size_t count)
{
    enum { MOST = 64 };
    void *pointers[MOST] = {NULL};
    if (count > MOST || (count && !buffers))
        return CLUTCH__FAIL(CLUTCH_INVALID, "it may reach up to %d buffers, given in an array, not %zu", MOST,
                            count);
    for (size_t i = 0; i < count; i++) {
        if (!buffers[i] || !buffers[i]->memory.svm || buffers[i]->memory.context != kernel->context)
            return CLUTCH__FAIL(CLUTCH_INVALID, "reached buffer %zu is not SVM of its context", i);
        clutch_status status = queue ? clutch__memory_use(&buffers[i]->memory, queue) : CLUTCH_OK;
        if (status)
            return status;
        pointers[i] = buffers[i]->memory.svm;
    }
    /* The driver keeps the last list, which may since have been freed. Not all of them take an empty one. */
    cl_int error = kernel->context->api->clSetKernelExecInfo(kernel->handle, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                             count * sizeof(void *), pointers);
    kernel->reaches = count != 0;
    return count ? clutch__opencl_check(error, "clSetKernelExecInfo") : CLUTCH_OK;
}
