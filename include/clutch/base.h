/* Status codes, error text, the log and element types. These rules hold for every header:
 *
 * - Arguments come in one order: where the work goes (a context, a queue or a recording), what is written or
 *   acted on, what it takes, the options, and last what the call gives back.
 * - A fallible call returns a clutch_status. On failure it sets the objects that it would have made to NULL.
 * - The place for a call's event may lie in its own wait list, as in `.wait = &e, .wait_count = 1, .event =
 * &e`. On success the new event replaces the old one, which the call releases. On failure the old one stays.
 * - A struct of options is all defaults when zeroed, and a NULL pointer to one means the same. The library
 *   copies what it keeps. Structs grow only at the end, so the `_sized` functions take the size that the
 *   caller compiled with; call them from other languages, and the inline wrappers from C and C++. A
 *   size that no release has had is CLUTCH_INVALID.
 * - Objects are counted. What a call makes, the caller releases. Retain and release take NULL, and any order
 *   of release is right. A function that returns a pointer lends it for the life of its object.
 * - `_get_info` lends the facts of an object, which never change. Later releases may lengthen those structs.
 * - Any thread may call anything at any time, unless the function says otherwise.
 * - In the child of a fork, once a driver was open, calls fail with CLUTCH_FORKED and releases do nothing.
 * - Text and paths are UTF-8. Sizes are bytes and times are nanoseconds, unless the field says otherwise.
 * - Names that end in an underscore serve these headers alone, and may change. */
#ifndef CLUTCH_BASE_H
#define CLUTCH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CLUTCH_VERSION_MAJOR 1
#define CLUTCH_VERSION_MINOR 0
#define CLUTCH_VERSION_PATCH 0

#if defined(_WIN32) && defined(CLUTCH_BUILDING_SHARED)
#define CLUTCH_API __declspec(dllexport)
#elif defined(CLUTCH_BUILDING_SHARED)
#define CLUTCH_API __attribute__((visibility("default")))
#else
#define CLUTCH_API
#endif

/* clang-format off */
#ifdef __cplusplus
#define CLUTCH_BEGIN_DECLARATIONS extern "C" {
#define CLUTCH_END_DECLARATIONS }
#else
#define CLUTCH_BEGIN_DECLARATIONS
#define CLUTCH_END_DECLARATIONS
#endif
/* clang-format on */

CLUTCH_BEGIN_DECLARATIONS

typedef struct clutch_driver clutch_driver;
typedef struct clutch_device clutch_device;
typedef struct clutch_context clutch_context;
typedef struct clutch_queue clutch_queue;
typedef struct clutch_event clutch_event;
typedef struct clutch_options clutch_options;
typedef struct clutch_cache clutch_cache;
typedef struct clutch_batch clutch_batch;
typedef struct clutch_program clutch_program;
typedef struct clutch_kernel clutch_kernel;
typedef struct clutch_buffer clutch_buffer;
typedef struct clutch_image clutch_image;
typedef struct clutch_pool clutch_pool;
typedef struct clutch_pinned clutch_pinned;
typedef struct clutch_recording clutch_recording;

/* Later releases may add codes; treat any that is not zero as a failure. */
typedef enum clutch_status {
    CLUTCH_OK,
    CLUTCH_INVALID,              /* The call was wrong; nothing was done. */
    CLUTCH_UNAVAILABLE,          /* No driver, or no device that fits. */
    CLUTCH_UNSUPPORTED,          /* The device or driver lacks the feature. */
    CLUTCH_NOT_FOUND,            /* No such file, source, program or kernel. */
    CLUTCH_BUILD_FAILED,         /* The error text holds the compiler's log. */
    CLUTCH_OUT_OF_HOST_MEMORY,   /* In the library or in the driver. */
    CLUTCH_OUT_OF_DEVICE_MEMORY, /* Or out of another of the device's resources. */
    CLUTCH_IO_ERROR,             /* A file could not be read or written. */
    CLUTCH_DAMAGED,              /* Stored data is not what it should be. */
    CLUTCH_CANCELLED,            /* At the caller's request. */
    CLUTCH_DEVICE_LOST,          /* All later work on this context fails too. Make a new one. */
    CLUTCH_FORKED,               /* OpenCL drivers do not survive a fork. */
    CLUTCH_DRIVER_ERROR,         /* Any other failure of the driver. */
} clutch_status;

/* The release of the library that is running, as in "1.0.0". */
CLUTCH_API const char *clutch_version(void);

/* As in "CLUTCH_INVALID". Never NULL. */
CLUTCH_API const char *clutch_status_name(clutch_status status);

/* Why this thread's latest failed call failed; at most 8 KiB, never NULL. Read it before the thread's next
 * fallible call. Releases leave it alone. */
CLUTCH_API const char *clutch_last_error(void);

/* The OpenCL error behind that failure, or 0 if it did not come from the driver. */
CLUTCH_API int32_t clutch_last_opencl_error(void);

typedef enum clutch_log_level {
    CLUTCH_LOG_DEFAULT, /* $CLUTCH_LOG; without it, warnings for a callback and nothing on standard error. */
    CLUTCH_LOG_OFF,
    CLUTCH_LOG_WARN,
    CLUTCH_LOG_INFO,
    CLUTCH_LOG_DEBUG,
} clutch_log_level;

/* Called from any thread, with no lock held. The message has no final newline and lives for the call. */
typedef void (*clutch_log_fn)(void *user, clutch_log_level level, const char *message);

/* Told how many of `total` steps are done, with no lock held. Returning false cancels the rest. */
typedef bool (*clutch_progress_fn)(void *user, size_t done, size_t total);

/* What is done with some memory: by the host while it is mapped, or by kernels. */
typedef enum clutch_access {
    CLUTCH_ACCESS_READ_WRITE,
    CLUTCH_ACCESS_READ,      /* It only reads, so nothing is copied back. */
    CLUTCH_ACCESS_OVERWRITE, /* It writes all of it, which is undefined until then. */
} clutch_access;

/* The type of an image's channels, or of a kernel's scalar or vector argument. */
typedef enum clutch_type {
    CLUTCH_F32,
    CLUTCH_F16,
    CLUTCH_F64,
    CLUTCH_I8,
    CLUTCH_U8,
    CLUTCH_I16,
    CLUTCH_U16,
    CLUTCH_I32,
    CLUTCH_U32,
    CLUTCH_I64,
    CLUTCH_U64,
} clutch_type;

/* Bytes in one element, or 0 if that is no type. */
CLUTCH_API size_t clutch_type_size(clutch_type type);

/* Conversions to and from the bits of an IEEE half, rounding to nearest even. */
CLUTCH_API uint16_t clutch_f16_from_f32(float value);
CLUTCH_API float clutch_f32_from_f16(uint16_t bits);

CLUTCH_END_DECLARATIONS

#endif
