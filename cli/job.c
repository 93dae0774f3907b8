/* Moves a kernel's arguments to the device, and its results back. */
#include "job.h"
#include "npy.h"
#include "values.h"

#include <stdlib.h>

/* NULL for a value, and for an empty array, which the kernel sees as a null pointer. */
static clutch_buffer *buffer_of(const kernel_job *job, size_t index)
{
    return job->values[index].kind == CLUTCH_ARG_BUFFER ? job->values[index].value.buffer : NULL;
}

static outcome load_array(argument *item, uint64_t limit)
{
    if (item->input)
        return npy_read(item->input, limit, &item->array);
    outcome result = array_measure(&item->array, limit, item->text);
    return result ? result : array_allocate(&item->array, item->text);
}

static outcome make_buffer(clutch_context *context, argument *item, clutch_arg *value)
{
    outcome result = load_array(item, clutch_device_get_info(clutch_context_device(context))->max_allocation);
    clutch_buffer *buffer = NULL;
    clutch_buffer_desc desc = {.size = item->array.size, .data = item->array.data, .label = item->text};
    if (!result && desc.size)
        result = check(clutch_buffer_create(context, &desc, &buffer));
    *value = clutch_arg_buffer(buffer);
    return result;
}

outcome job_prepare(clutch_context *context, argument_list *arguments, kernel_job *job)
{
    *job = (kernel_job){clutch_context_queue(context), arguments,
                        calloc(arguments->count + 1, sizeof *job->values)};
    if (!job->values)
        return out_of_memory();
    outcome result = DONE;
    for (size_t i = 0; !result && i < arguments->count; i++) {
        if (arguments->items[i].role == ROLE_VALUE)
            job->values[i] = arguments->items[i].value;
        else
            result = make_buffer(context, &arguments->items[i], &job->values[i]);
    }
    return result;
}

outcome job_restore(const kernel_job *job)
{
    outcome result = DONE;
    for (size_t i = 0; !result && i < job->arguments->count; i++) {
        const host_array *array = &job->arguments->items[i].array;
        if (buffer_of(job, i))
            result =
                check(clutch_buffer_write(job->queue, buffer_of(job, i), array->data, array->size, NULL));
    }
    return result ? result : check(clutch_queue_finish(job->queue));
}

static outcome deliver(clutch_queue *queue, clutch_buffer *buffer, argument *item)
{
    host_array *array = &item->array;
    if (buffer && check(clutch_buffer_read(queue, buffer, array->data, array->size, NULL)))
        return FAILED;
    if (item->output)
        return npy_write(item->output, array);
    print_values(array->type, array->data, array->size / clutch_type_size(array->type));
    return DONE;
}

outcome job_deliver(const kernel_job *job)
{
    outcome result = DONE;
    for (size_t i = 0; i < job->arguments->count; i++) {
        argument *item = &job->arguments->items[i];
        if ((item->role == ROLE_INOUT || item->role == ROLE_OUT) &&
            deliver(job->queue, buffer_of(job, i), item))
            result = FAILED;
    }
    return result;
}

void job_release(kernel_job *job)
{
    for (size_t i = 0; job->values && i < job->arguments->count; i++)
        clutch_buffer_release(buffer_of(job, i));
    free(job->values);
}
