/* Buffers, and transfers to and from them. */
#ifndef CLUTCH_BUFFER_H
#define CLUTCH_BUFFER_H

#include <clutch/queue.h>

CLUTCH_BEGIN_DECLARATIONS

/* Shared virtual memory, whose addresses mean the same to the host and to kernels. Such a buffer works in
 * every call that takes one. A kind that the device lacks is CLUTCH_UNSUPPORTED. */
typedef enum clutch_svm {
    CLUTCH_SVM_NONE,
    CLUTCH_SVM_COARSE, /* The host touches it only while it is mapped. */
    CLUTCH_SVM_FINE,   /* The host touches it with no map, and sees a kernel's writes once that is done. */
    CLUTCH_SVM_ATOMIC, /* Fine, and atomics work between the host and a running kernel. */
} clutch_svm;

typedef struct clutch_buffer_desc {
    size_t size;      /* Bytes; from 1 to max_allocation, or with the quirk large_buffers to global_memory. */
    const void *data; /* Copied before the call returns. NULL leaves the contents undefined. */
    bool host_visible; /* In memory that the host can map with no copy. */
    clutch_svm svm;
    const char *label; /* Shown in errors and traces. Optional. */
    /* What kernels may do: CLUTCH_ACCESS_READ makes read-only memory, and CLUTCH_ACCESS_OVERWRITE write-only
     * memory. Transfers and maps work either way. */
    clutch_access access;
    /* Takes new memory even if `pool` has some free, as for a tensor that must outlast earlier layers' work.
     */
    bool fresh;
    clutch_pool *pool; /* The pool to take it from; see clutch/pool.h. Default: the context's own. */
} clutch_buffer_desc;

CLUTCH_API clutch_status clutch_buffer_create_sized(clutch_context *context, const clutch_buffer_desc *desc,
                                                    size_t desc_size, clutch_buffer **buffer);
static inline clutch_status clutch_buffer_create(clutch_context *context, const clutch_buffer_desc *desc,
                                                 clutch_buffer **buffer)
{
    return clutch_buffer_create_sized(context, desc, sizeof *desc, buffer);
}

CLUTCH_API void clutch_buffer_retain(clutch_buffer *buffer);

/* Safe while queued work still uses the buffer. */
CLUTCH_API void clutch_buffer_release(clutch_buffer *buffer);

typedef struct clutch_buffer_info {
    size_t size;
    void *address; /* Of an SVM buffer; NULL for any other. */
} clutch_buffer_info;

CLUTCH_API const clutch_buffer_info *clutch_buffer_get_info(const clutch_buffer *buffer);

/* Makes a buffer that is part of another, and holds it. The offset is a multiple of the device's
 * buffer_alignment. Work that writes through one must not run at the same time as work that uses the same
 * bytes through another. */
CLUTCH_API clutch_status clutch_buffer_view(clutch_buffer *buffer, size_t offset, size_t size,
                                            clutch_buffer **view);

/* Gives a buffer of `context` for the same memory as `buffer`, whose context shares one OpenCL context with
 * it; see `share_with` in clutch_context_desc. Order the two devices' work with events. The result holds the
 * memory, and needs a release of its own. SVM, and objects from GL, are CLUTCH_UNSUPPORTED. */
CLUTCH_API clutch_status clutch_buffer_share(clutch_context *context, clutch_buffer *buffer,
                                             clutch_buffer **shared);

/* Where and when a transfer happens. It moves `size` bytes, or `rows` runs of that many; a size of 0 moves
 * nothing, but still waits and gives its event. All measures are bytes, and a pitch of 0 means `size`.
 * Setting a field that does not apply to the call is CLUTCH_INVALID. An unmap may take the options of its
 * map. */
typedef struct clutch_buffer_transfer {
    size_t offset;         /* Into the buffer; for a copy, into the destination. */
    size_t rows;           /* For reads, writes, copies and fills. 0 means 1. */
    size_t row_pitch;      /* From one row to the next in that buffer. */
    size_t host_row_pitch; /* The same in the host's memory, for a read or a write. */
    size_t source_offset;  /* For a copy, as is the next. */
    size_t source_row_pitch;
    clutch_blocking blocking;
    clutch_event *const *wait; /* Events that must be done first. */
    size_t wait_count;
    clutch_event **event; /* Receives an event, and the call then does not block. */
} clutch_buffer_transfer;

CLUTCH_API clutch_status clutch_buffer_read_sized(clutch_queue *queue, clutch_buffer *buffer, void *host,
                                                  size_t size, const clutch_buffer_transfer *how,
                                                  size_t how_size);
static inline clutch_status clutch_buffer_read(clutch_queue *queue, clutch_buffer *buffer, void *host,
                                               size_t size, const clutch_buffer_transfer *how)
{
    return clutch_buffer_read_sized(queue, buffer, host, size, how, sizeof *how);
}

CLUTCH_API clutch_status clutch_buffer_write_sized(clutch_queue *queue, clutch_buffer *buffer,
                                                   const void *host, size_t size,
                                                   const clutch_buffer_transfer *how, size_t how_size);
static inline clutch_status clutch_buffer_write(clutch_queue *queue, clutch_buffer *buffer, const void *host,
                                                size_t size, const clutch_buffer_transfer *how)
{
    return clutch_buffer_write_sized(queue, buffer, host, size, how, sizeof *how);
}

/* Copies from `source` to `buffer`. Within one buffer and its views, the two regions must not overlap. */
CLUTCH_API clutch_status clutch_buffer_copy_sized(clutch_queue *queue, clutch_buffer *buffer,
                                                  clutch_buffer *source, size_t size,
                                                  const clutch_buffer_transfer *how, size_t how_size);
static inline clutch_status clutch_buffer_copy(clutch_queue *queue, clutch_buffer *buffer,
                                               clutch_buffer *source, size_t size,
                                               const clutch_buffer_transfer *how)
{
    return clutch_buffer_copy_sized(queue, buffer, source, size, how, sizeof *how);
}

/* Repeats a pattern, whose size is a power of two up to 128 that divides the size, the offset and the pitch.
 * OpenCL 1.1 has no fill, so there it is a blocking write, which is logged. */
CLUTCH_API clutch_status clutch_buffer_fill_sized(clutch_queue *queue, clutch_buffer *buffer,
                                                  const void *pattern, size_t pattern_size, size_t size,
                                                  const clutch_buffer_transfer *how, size_t how_size);
static inline clutch_status clutch_buffer_fill(clutch_queue *queue, clutch_buffer *buffer,
                                               const void *pattern, size_t pattern_size, size_t size,
                                               const clutch_buffer_transfer *how)
{
    return clutch_buffer_fill_sized(queue, buffer, pattern, pattern_size, size, how, sizeof *how);
}

/* Shows `size` bytes, at least 1, to the host. Unmap them before other work uses the buffer. */
CLUTCH_API clutch_status clutch_buffer_map_sized(clutch_queue *queue, clutch_buffer *buffer,
                                                 clutch_access access, size_t size,
                                                 const clutch_buffer_transfer *how, size_t how_size,
                                                 void **host);
static inline clutch_status clutch_buffer_map(clutch_queue *queue, clutch_buffer *buffer,
                                              clutch_access access, size_t size,
                                              const clutch_buffer_transfer *how, void **host)
{
    return clutch_buffer_map_sized(queue, buffer, access, size, how, sizeof *how, host);
}

CLUTCH_API clutch_status clutch_buffer_unmap_sized(clutch_queue *queue, clutch_buffer *buffer, void *host,
                                                   const clutch_buffer_transfer *how, size_t how_size);
static inline clutch_status clutch_buffer_unmap(clutch_queue *queue, clutch_buffer *buffer, void *host,
                                                const clutch_buffer_transfer *how)
{
    return clutch_buffer_unmap_sized(queue, buffer, host, how, sizeof *how);
}

CLUTCH_END_DECLARATIONS

#endif
