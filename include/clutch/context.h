/* A context is one device, with its queues, programs, memory and cache. */
#ifndef CLUTCH_CONTEXT_H
#define CLUTCH_CONTEXT_H

#include <clutch/cache.h>
#include <clutch/queue.h>

CLUTCH_BEGIN_DECLARATIONS

/* What FLT and its kin mean in a kernel. See docs/programs.md for the macros. */
typedef enum clutch_precision {
    /* For a program, its context's. For a context, no macros, so that a source means what it does in bare
       OpenCL. */
    CLUTCH_PRECISION_DEFAULT,
    CLUTCH_PRECISION_FLOAT,
    CLUTCH_PRECISION_PREFER_HALF,  /* Float on a device with no fp16, which is logged. */
    CLUTCH_PRECISION_REQUIRE_HALF, /* CLUTCH_UNSUPPORTED on such a device. */
    CLUTCH_PRECISION_NONE,         /* No macros, even in a context that has a precision. */
} clutch_precision;

typedef enum clutch_pool_mode {
    /* $CLUTCH_POOL (on, off or poison); else on, but for Oclgrind, where it would hide overruns. */
    CLUTCH_POOL_DEFAULT,
    CLUTCH_POOL_ON,
    CLUTCH_POOL_OFF,
    CLUTCH_POOL_POISON, /* On, and released memory is filled with ones, which read as NaN or -1. Slow. */
} clutch_pool_mode;

/* Receives what kernels print, from one of the driver's threads. The text has no NUL. Call nothing of
 * Clutch's. */
typedef void (*clutch_print_fn)(void *user, const char *text, size_t size);

/* The type of eglGetProcAddress. */
typedef void (*clutch_egl_function)(void);
typedef clutch_egl_function (*clutch_egl_lookup_fn)(const char *name);

typedef struct clutch_context_desc {
    /* The device. */

    clutch_driver *driver; /* Default: one of its own, with the context's log and no other option. */
    const char *device; /* A selector, as for clutch_driver_choose. Default: $CLUTCH_DEVICE, or the best. */
    /* Overrides, as in "flush_period=1,default_group=0", over those of $CLUTCH_QUIRKS. */
    const char *quirks;
    uint32_t required_features; /* clutch_feature bits that the device must have. */

    /* Programs. */

    clutch_precision precision; /* Their default. Requiring half also requires it of the device. */
    clutch_cache *cache;        /* Default: one of its own, with the context's log and no other option. */
    /* A folder whose files stand in for named sources of the same name, to edit kernels with no rebuild. */
    const char *source_dir;

    /* Memory; see clutch/memory.h. */

    clutch_pool_mode pool_mode;
    /* Threads that copy a large transfer to or from a discrete GPU, the caller's among them, so 1 forbids
     * helpers. Default: up to 12. */
    uint32_t transfer_threads;
    size_t pool_max_size;  /* Idle bytes. Default: a sixteenth of the device's memory, and at most 256 MiB. */
    size_t pool_max_count; /* Idle objects. Default: 256. */
    /* Bytes in use and idle, past which allocations fail. What the pool has let go does not count, though
     * queued work may still hold it. Default: none. */
    size_t memory_budget;

    /* Queues. clutch_queue_get_info says which hints took effect. */

    clutch_hint performance;
    clutch_hint priority;
    /* Shares the GPU with a screen: by default its queues flush after every launch, keep at most 4 in flight,
     * and have low priority, and waits sleep. */
    bool polite;
    /* Waits poll and sleep, for up to half a millisecond more, where a driver would spin. */
    bool sleeping_waits;

    /* Seeing what happens. */

    bool profile; /* Times all work on the device; see clutch/profile.h. */
    clutch_log_level log_level;
    clutch_log_fn log; /* Default: standard error, if a level is set here or in $CLUTCH_LOG. */
    void *log_user;
    /* A Chrome trace to write, which turns `profile` on. Default: $CLUTCH_TRACE; "" for none. */
    const char *trace_file;
    /* With cl_arm_printf, which otherwise drops what kernels print. Other drivers write it to standard
     * output. When it is in use, the end of each queue waits for its work. */
    clutch_print_fn print;
    void *print_user;

    /* For clutch/gl.h: the caller's EGLDisplay and EGLContext, and eglGetProcAddress itself. A wrapped
     * context shares if its cl_context was made to. */

    void *egl_display;
    void *egl_context;
    clutch_egl_lookup_fn egl_lookup;

    /* Several devices in one OpenCL context. Each has a clutch_context of its own. They take each other's
     * events in wait lists, and each other's memory through clutch_buffer_share and clutch_image_share. */

    /* For the first: its OpenCL context also covers the other devices of its platform that are GPUs, if it is
     * one, or else that are not. */
    bool all_devices;
    /* For the others: uses the OpenCL context and the driver of this one, which it holds. `device` must be
     * among its devices. */
    clutch_context *share_with;
} clutch_context_desc;

CLUTCH_API clutch_status clutch_context_create_sized(const clutch_context_desc *desc, size_t desc_size,
                                                     clutch_context **context);
static inline clutch_status clutch_context_create(const clutch_context_desc *desc, clutch_context **context)
{
    return clutch_context_create_sized(desc, sizeof *desc, context);
}

/* Takes a reference to the process's shared context. If nobody holds it, `desc` makes it; otherwise `desc` is
 * ignored, but for its required features, which the device must have. It ends with its last reference. */
CLUTCH_API clutch_status clutch_context_shared_sized(const clutch_context_desc *desc, size_t desc_size,
                                                     clutch_context **context);
static inline clutch_status clutch_context_shared(const clutch_context_desc *desc, clutch_context **context)
{
    return clutch_context_shared_sized(desc, sizeof *desc, context);
}

CLUTCH_API void clutch_context_retain(clutch_context *context);

/* The context ends with the last object made from it. That waits for the work on its queue, unless the queue
 * is the caller's own. */
CLUTCH_API void clutch_context_release(clutch_context *context);

CLUTCH_API const clutch_device *clutch_context_device(const clutch_context *context);

/* The context's own queue, which runs work in order, unless it is the caller's and was made not to. */
CLUTCH_API clutch_queue *clutch_context_queue(const clutch_context *context);

CLUTCH_API clutch_cache *clutch_context_cache(const clutch_context *context);

/* Changes Adreno's performance hint for all the context's queues, as an engine does to save power between
 * bursts. Their info goes on giving the hint that they were made with. CLUTCH_UNSUPPORTED without
 * cl_qcom_perf_hint, and CLUTCH_INVALID for CLUTCH_HINT_NONE. */
CLUTCH_API clutch_status clutch_context_set_performance(clutch_context *context, clutch_hint performance);

typedef struct clutch_context_info {
    bool half;      /* FLT is half in its programs, unless they choose for themselves. */
    bool shares_gl; /* False if GL's objects are copied, or there is no EGL context. */
} clutch_context_info;

CLUTCH_API const clutch_context_info *clutch_context_get_info(const clutch_context *context);

CLUTCH_END_DECLARATIONS

#endif
