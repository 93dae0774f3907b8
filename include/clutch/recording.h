/* Recording launches, copies and fills once, and replaying them with one call.
 *
 * Each clutch_record_ call checks its arguments as the plain call does, holds what they name, and runs
 * nothing. Its `step` is CLUTCH_APPEND, or the index of an earlier step to put it in place of. That is how a
 * buffer, a scalar, an offset or a size is changed between replays, and it does not disturb replays that are
 * under way. A step has no wait list or event, and does not block. */
#ifndef CLUTCH_RECORDING_H
#define CLUTCH_RECORDING_H

#include <clutch/image.h>
#include <clutch/launch.h>

CLUTCH_BEGIN_DECLARATIONS

typedef enum clutch_replay_route {
    /* A native route where the quirk native_replay says that it is faster; else the list. */
    CLUTCH_REPLAY_DEFAULT,
    CLUTCH_REPLAY_BY_LIST,     /* Kernels with their arguments already bound. It works everywhere. */
    CLUTCH_REPLAY_BY_KHRONOS,  /* cl_khr_command_buffer. */
    CLUTCH_REPLAY_BY_QUALCOMM, /* cl_qcom_recordable_queues. */
} clutch_replay_route;

typedef struct clutch_recording_desc {
    clutch_replay_route route; /* The list stands in for one that the driver lacks or refuses. */
    const char *label;         /* Shown in errors. Optional. */
} clutch_recording_desc;

CLUTCH_API clutch_status clutch_recording_create_sized(clutch_context *context,
                                                       const clutch_recording_desc *desc, size_t desc_size,
                                                       clutch_recording **recording);
static inline clutch_status clutch_recording_create(clutch_context *context,
                                                    const clutch_recording_desc *desc,
                                                    clutch_recording **recording)
{
    return clutch_recording_create_sized(context, desc, sizeof *desc, recording);
}

CLUTCH_API void clutch_recording_retain(clutch_recording *recording);

/* Safe while replays are under way. */
CLUTCH_API void clutch_recording_release(clutch_recording *recording);

/* The number of steps, and so the index of the next. */
CLUTCH_API size_t clutch_recording_length(clutch_recording *recording);

/* The route that the latest replay took, or before any, the one that will be tried. A native route carries
 * runs of launches. The rest goes by the list, as does all on a queue that is profiled or out of order. */
CLUTCH_API clutch_replay_route clutch_recording_route(clutch_recording *recording);

#define CLUTCH_APPEND SIZE_MAX

CLUTCH_API clutch_status clutch_record_run_sized(clutch_recording *recording, size_t step,
                                                 clutch_kernel *kernel, const clutch_arg *args,
                                                 size_t arg_count, const clutch_launch *launch,
                                                 size_t launch_size);
static inline clutch_status clutch_record_run(clutch_recording *recording, size_t step, clutch_kernel *kernel,
                                              const clutch_arg *args, size_t arg_count,
                                              const clutch_launch *launch)
{
    return clutch_record_run_sized(recording, step, kernel, args, arg_count, launch, sizeof *launch);
}

CLUTCH_API clutch_status clutch_record_buffer_copy_sized(clutch_recording *recording, size_t step,
                                                         clutch_buffer *buffer, clutch_buffer *source,
                                                         size_t size, const clutch_buffer_transfer *how,
                                                         size_t how_size);
static inline clutch_status clutch_record_buffer_copy(clutch_recording *recording, size_t step,
                                                      clutch_buffer *buffer, clutch_buffer *source,
                                                      size_t size, const clutch_buffer_transfer *how)
{
    return clutch_record_buffer_copy_sized(recording, step, buffer, source, size, how, sizeof *how);
}

CLUTCH_API clutch_status clutch_record_buffer_fill_sized(clutch_recording *recording, size_t step,
                                                         clutch_buffer *buffer, const void *pattern,
                                                         size_t pattern_size, size_t size,
                                                         const clutch_buffer_transfer *how, size_t how_size);
static inline clutch_status clutch_record_buffer_fill(clutch_recording *recording, size_t step,
                                                      clutch_buffer *buffer, const void *pattern,
                                                      size_t pattern_size, size_t size,
                                                      const clutch_buffer_transfer *how)
{
    return clutch_record_buffer_fill_sized(recording, step, buffer, pattern, pattern_size, size, how,
                                           sizeof *how);
}

CLUTCH_API clutch_status clutch_record_image_copy_sized(clutch_recording *recording, size_t step,
                                                        clutch_image *image, clutch_image *source,
                                                        const clutch_image_transfer *how, size_t how_size);
static inline clutch_status clutch_record_image_copy(clutch_recording *recording, size_t step,
                                                     clutch_image *image, clutch_image *source,
                                                     const clutch_image_transfer *how)
{
    return clutch_record_image_copy_sized(recording, step, image, source, how, sizeof *how);
}

CLUTCH_API clutch_status clutch_record_image_fill_sized(clutch_recording *recording, size_t step,
                                                        clutch_image *image, const void *pixel,
                                                        const clutch_image_transfer *how, size_t how_size);
static inline clutch_status clutch_record_image_fill(clutch_recording *recording, size_t step,
                                                     clutch_image *image, const void *pixel,
                                                     const clutch_image_transfer *how)
{
    return clutch_record_image_fill_sized(recording, step, image, pixel, how, sizeof *how);
}

/* Queues the steps, in order on any queue, after the events in `wait`. `event`, if not NULL, receives one for
 * their end. Calls on one recording take turns, so a log callback must not use it. */
CLUTCH_API clutch_status clutch_replay(clutch_queue *queue, clutch_recording *recording,
                                       clutch_event *const *wait, size_t wait_count, clutch_event **event);

CLUTCH_END_DECLARATIONS

#endif
