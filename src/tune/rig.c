/* Runs trials on copies of the caller's data. */
#include "tune/rig.h"

#include "memory/memory.h"

#include <stdlib.h>

typedef struct clutch__operand {
    const clutch__memory *callers;
    clutch_arg copy;
    clutch_arg fresh; /* If the kernel writes it: the device's own copy of how it starts. */
    clutch_type type; /* U8 unless it is known to hold floats. */
    size_t size;
    char *start;
    char *expected;
} operand;

static clutch_status move(clutch_queue *queue, const clutch_arg *arg, void *host, size_t size, bool reading)
{
    if (arg->kind == CLUTCH_ARG_IMAGE)
        return reading ? clutch_image_read(queue, arg->value.image, host, NULL)
                       : clutch_image_write(queue, arg->value.image, host, NULL);
    return reading ? clutch_buffer_read(queue, arg->value.buffer, host, size, NULL)
                   : clutch_buffer_write(queue, arg->value.buffer, host, size, NULL);
}

static clutch_status copy_whole(clutch_queue *queue, const clutch_arg *to, const clutch_arg *from,
                                clutch_blocking blocking)
{
    if (to->kind == CLUTCH_ARG_IMAGE)
        return clutch_image_copy(queue, to->value.image, from->value.image,
                                 &(clutch_image_transfer){.blocking = blocking});
    return clutch_buffer_copy(queue, to->value.buffer, from->value.buffer, to->value.buffer->info.size,
                              &(clutch_buffer_transfer){.blocking = blocking});
}

/* Memory that is made with data stays out of the pool, which knows nothing of the rig's queue. */
static clutch_status duplicate(const clutch_arg *like, const void *data, clutch_arg *copy)
{
    const clutch__memory *memory = clutch__memory_of(like);
    *copy = (clutch_arg){.kind = like->kind};
    if (like->kind == CLUTCH_ARG_BUFFER)
        return clutch_buffer_create(
            memory->context,
            &(clutch_buffer_desc){.size = memory->size, .data = data, .label = memory->label},
            &copy->value.buffer);
    const clutch_image_info *info = &like->value.image->info;
    clutch_image_desc desc = {.width = info->width,
                              .height = info->height,
                              .depth = info->depth,
                              .kind = info->kind,
                              .channel_order = info->channel_order,
                              .channel_type = info->channel_type,
                              .data = data,
                              .label = memory->label};
    return clutch_image_create(memory->context, &desc, &copy->value.image);
}

static clutch_type element_type(const clutch_kernel *kernel, size_t index, const clutch_arg *arg)
{
    static const char *const names[] = {
        [CLUTCH_F32] = "float", [CLUTCH_F16] = "half", [CLUTCH_F64] = "double"};
    const char *name = kernel->slots[index].parameter.type_name;
    if (arg->kind == CLUTCH_ARG_IMAGE)
        return arg->value.image->info.type <= CLUTCH_F64 ? arg->value.image->info.type : CLUTCH_U8;
    for (size_t type = 0; name && type < CLUTCH__COUNT(names); type++)
        if (clutch__starts_with(name, names[type]) && strchr("12348* ", name[strlen(names[type])]))
            return (clutch_type)type;
    return CLUTCH_U8;
}

static size_t packed_size(const clutch_arg *arg)
{
    if (arg->kind != CLUTCH_ARG_IMAGE)
        return clutch__memory_of(arg)->size;
    const clutch_image_info *info = &arg->value.image->info;
    return info->width * info->height * info->depth * info->pixel_size;
}

static clutch_status add_operand(clutch__rig *rig, clutch_queue *callers, const clutch_kernel *kernel,
                                 size_t index)
{
    clutch_arg *arg = &rig->args[index];
    const clutch__memory *memory = clutch__memory_of(arg);
    operand *own = rig->operands;
    while (own < rig->operands + rig->operand_count && own->callers != memory)
        own++;
    clutch_status status = CLUTCH_OK;
    if (own == rig->operands + rig->operand_count) {
        if (memory->gl)
            return CLUTCH__FAIL(CLUTCH_UNSUPPORTED, "argument %zu is from GL; tune with ordinary memory",
                                index);
        size_t size = packed_size(arg);
        rig->operand_count++;
        *own = (operand){memory, .type = element_type(kernel, index, arg), .size = size,
                         .start = calloc(size, 1), .expected = malloc(size)};
        /* The caller's own memory may forbid the host to read it. */
        status = own->start && own->expected ? duplicate(arg, own->start, &own->copy) : CLUTCH__NO_MEMORY();
        if (!status)
            status = copy_whole(callers, &own->copy, arg, CLUTCH_BLOCK_ALWAYS);
        if (!status)
            status = move(callers, &own->copy, own->start, size, true);
        if (status)
            clutch__error_prefix("copying argument %zu of \"%s\" to tune with", index, kernel->info.name);
    }
    *arg = own->copy;
    return status;
}

/* Runs once from the start, and leaves the results on the device. */
static clutch_status run_afresh(clutch__rig *rig, clutch_kernel *kernel, const clutch_launch *launch)
{
    clutch_status status = CLUTCH_OK;
    for (operand *own = rig->operands; own < rig->operands + rig->operand_count && !status; own++)
        status = move(rig->queue, &own->copy, own->start, own->size, false);
    return status ? status : clutch_run(rig->queue, kernel, rig->args, rig->arg_count, launch);
}

/* A caller that has run the kernel already hands over outputs that hold the answer, and a candidate that
 * skipped some of them would pass. An output shows by coming back after it is zeroed, and what came back
 * starts zeroed. */
static clutch_status blank_if_output(clutch__rig *rig, operand *own, clutch_kernel *kernel,
                                     const clutch_launch *launch)
{
    memset(own->start, 0, own->size);
    clutch_status status = run_afresh(rig, kernel, launch);
    if (!status)
        status = move(rig->queue, &own->copy, rig->scratch, own->size, true);
    bool came_back = !status;
    for (size_t i = 0; i < own->size && came_back; i++)
        came_back = !rig->scratch[i] || rig->scratch[i] == own->expected[i];
    for (size_t i = 0; i < own->size; i++)
        if (!came_back || !rig->scratch[i])
            own->start[i] = own->expected[i];
    return status;
}

static bool is_changed(const operand *own)
{
    return memcmp(own->start, own->expected, own->size) != 0;
}

static clutch_status run_default(clutch__rig *rig, clutch_kernel *kernel, const clutch_launch *launch)
{
    clutch_status status = run_afresh(rig, kernel, launch);
    for (size_t i = 0; i < rig->operand_count && !status; i++)
        status =
            move(rig->queue, &rig->operands[i].copy, rig->operands[i].expected, rig->operands[i].size, true);
    return status;
}

static clutch_status learn_outputs(clutch__rig *rig, clutch_kernel *kernel, const clutch_launch *launch)
{
    clutch_status status = run_default(rig, kernel, launch);
    bool changed = false;
    for (size_t i = 0; i < rig->operand_count && !status; i++)
        changed |= is_changed(&rig->operands[i]);
    for (size_t i = 0; i < rig->operand_count && !status && !changed; i++)
        status = blank_if_output(rig, &rig->operands[i], kernel, launch);
    if (!status && !changed)
        status = run_default(rig, kernel, launch);
    for (operand *own = rig->operands; own < rig->operands + rig->operand_count && !status; own++)
        if (is_changed(own))
            status = duplicate(&own->copy, own->start, &own->fresh);
    return status;
}

clutch_status clutch__rig_open(clutch__rig *rig, clutch_queue *callers, clutch_kernel *kernel,
                               const clutch_launch *launch, const clutch_arg *args, size_t arg_count,
                               double tolerance)
{
    const uint32_t *quirks = callers->context->device->quirks;
    *rig = (clutch__rig){.args = calloc(arg_count + 1, sizeof *args),
                         .arg_count = arg_count,
                         .tolerance = tolerance,
                         .operands = calloc(arg_count + 1, sizeof(operand)),
                         .by_host_clock = quirks[CLUTCH__NO_PROFILING] || quirks[CLUTCH__TIME_BY_HOST]};
    if (!rig->args || !rig->operands)
        return CLUTCH__NO_MEMORY();
    clutch_status status = clutch_queue_finish(callers);
    size_t largest = 1;
    for (size_t i = 0; i < arg_count && !status; i++) {
        rig->args[i] = args[i];
        if (clutch__memory_of(&args[i]))
            status = add_operand(rig, callers, kernel, i);
    }
    for (size_t i = 0; i < rig->operand_count; i++)
        largest = clutch__max(largest, rig->operands[i].size);
    if (!status && !(rig->scratch = malloc(largest)))
        status = CLUTCH__NO_MEMORY();
    if (!status)
        status = clutch__queue_make_private(callers->context, !rig->by_host_clock, &rig->queue);
    return status ? status : learn_outputs(rig, kernel, launch);
}

void clutch__rig_close(clutch__rig *rig)
{
    if (rig->queue)
        rig->queue->context->api->clFinish(rig->queue->handle);
    for (size_t i = 0; i < rig->operand_count; i++) {
        clutch__memory_release(clutch__memory_of(&rig->operands[i].copy));
        clutch__memory_release(clutch__memory_of(&rig->operands[i].fresh));
        free(rig->operands[i].start);
        free(rig->operands[i].expected);
    }
    clutch__queue_drop(rig->queue);
    free(rig->args);
    free(rig->operands);
    free(rig->scratch);
}

uint64_t clutch__median(uint64_t *times, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        for (size_t at = i; at && times[at - 1] > times[at]; at--) {
            uint64_t larger = times[at - 1];
            times[at - 1] = times[at];
            times[at] = larger;
        }
    }
    return count ? times[count / 2] : 0;
}

/* A kernel that works in place would otherwise run on its own output. */
static clutch_status restore(const clutch__rig *rig)
{
    clutch_status status = CLUTCH_OK;
    for (const operand *own = rig->operands; own < rig->operands + rig->operand_count && !status; own++)
        if (own->fresh.kind != CLUTCH_ARG_UNSET)
            status = copy_whole(rig->queue, &own->copy, &own->fresh, CLUTCH_BLOCK_NEVER);
    return status;
}

clutch_status clutch__rig_time(clutch__rig *rig, clutch_kernel *kernel, const clutch_launch *launch,
                               size_t runs, uint64_t *time)
{
    clutch_event *events[CLUTCH__MOST_RUNS] = {NULL};
    clutch_launch timed = *launch;
    clutch_status status = CLUTCH_OK;
    uint64_t start = clutch__os_now();
    for (size_t i = 0; i < runs && !status; i++) {
        timed.event = rig->by_host_clock ? NULL : &events[i];
        if (!(status = restore(rig)))
            status = clutch_run(rig->queue, kernel, rig->args, rig->arg_count, &timed);
    }
    if (!status)
        status = clutch_queue_finish(rig->queue);
    uint64_t elapsed = clutch__os_now() - start;

    uint64_t times[CLUTCH__MOST_RUNS];
    size_t believed = 0;
    for (size_t i = 0; i < runs; i++) {
        clutch__timestamps stamps;
        if (!status && events[i] &&
            clutch__read_timestamps(kernel->context->api, events[i]->handle, 100 * elapsed + 1000000000,
                                    &stamps) &&
            stamps.end > stamps.start)
            times[believed++] = stamps.end - stamps.start;
        clutch_event_release(events[i]);
    }
    *time = rig->by_host_clock ? elapsed / clutch__max(runs, 1) + 1 : clutch__median(times, believed);
    return status || *time ? status
                           : CLUTCH__FAIL(CLUTCH_DRIVER_ERROR, "the driver's timestamps cannot be right");
}

static double element_at(const char *bytes, clutch_type type, size_t index)
{
    uint16_t half = 0;
    float single = 0;
    double value = 0;
    size_t size = clutch_type_size(type);
    memcpy(type == CLUTCH_F16   ? (void *)&half
           : type == CLUTCH_F32 ? (void *)&single
                                : (void *)&value,
           bytes + index * size, size);
    return type == CLUTCH_F16 ? clutch_f32_from_f16(half) : type == CLUTCH_F32 ? single : value;
}

static bool is_close(const operand *own, const char *actual, double tolerance)
{
    size_t size = clutch_type_size(own->type);
    size_t count = own->size / size;
    if (memcmp(actual, own->expected, own->size) == 0)
        return true;
    if (own->type == CLUTCH_U8 || own->fresh.kind == CLUTCH_ARG_UNSET)
        return false;
    /* What the default leaves alone may be anything, and says nothing of the output's scale. */
    double sum = 0;
    size_t written = 1;
    for (size_t i = 0; i < count; i++) {
        double value = __builtin_fabs(element_at(own->expected, own->type, i));
        if (__builtin_isfinite(value) && memcmp(own->expected + i * size, own->start + i * size, size) != 0) {
            sum += value;
            written++;
        }
    }
    double mean = sum / (double)written;
    tolerance = tolerance > 0 ? tolerance : own->type == CLUTCH_F16 ? 1e-2 : 1e-4;
    for (size_t i = 0; i < count; i++) {
        double wanted = element_at(own->expected, own->type, i);
        double got = element_at(actual, own->type, i);
        double scale = __builtin_fabs(wanted) > mean ? __builtin_fabs(wanted) : mean;
        bool close = __builtin_isfinite(wanted)
                         ? __builtin_fabs(got - wanted) <= tolerance * scale
                         : got == wanted || (__builtin_isnan(got) && __builtin_isnan(wanted));
        if (!close)
            return false;
    }
    return true;
}

clutch_status clutch__rig_verify(clutch__rig *rig, clutch_kernel *kernel, const clutch_launch *launch)
{
    clutch_status status = run_afresh(rig, kernel, launch);
    bool same = true;
    for (const operand *own = rig->operands; own < rig->operands + rig->operand_count && !status; own++) {
        status = move(rig->queue, &own->copy, rig->scratch, own->size, true);
        if (status || is_close(own, rig->scratch, rig->tolerance))
            continue;
        same = false;
        status = move(rig->queue, &own->copy, own->start, own->size, false);
    }
    return status || same ? status : CLUTCH__FAIL(CLUTCH_INVALID, "its output differs from the default's");
}
