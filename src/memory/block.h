/* A block is one allocation of the driver's, with what is known of the queues that use it. */
#ifndef CLUTCH_MEMORY_BLOCK_H
#define CLUTCH_MEMORY_BLOCK_H

#include "context/command.h"

#include <clutch/buffer.h>

/* Blocks of equal shape can stand in for each other. It has no padding, and is compared as bytes. */
typedef struct clutch__shape {
    size_t size;  /* Bytes. */
    size_t width; /* 0 for a buffer. */
    size_t height;
    cl_image_format format;
    uint32_t host_visible;
    uint32_t svm; /* A clutch_svm. */
} clutch__shape;

typedef struct clutch__use {
    clutch_queue *queue; /* Held, unless it is the context's own. NULL once there is a fence. */
    cl_event fence;      /* Ends after all that the queue did with the block. */
} clutch__use;

enum { CLUTCH__INLINE_USES = 4 };

typedef struct clutch__block {
    _Atomic(clutch_queue *) last_queue; /* One of `uses`, for the quick check. */
    struct clutch__block *newer, *older;
    clutch__shape shape;
    cl_mem handle;
    void *svm;
    uint64_t serial;
    atomic_size_t maps;
    atomic_bool unpoolable;
    /* An earlier owner's work may still be on the context's queue, the only queue at its release. */
    atomic_bool inherited;
    size_t use_count;
    clutch__use *uses; /* `inline_uses`, or from malloc. */
    clutch__use inline_uses[CLUTCH__INLINE_USES];
} clutch__block;

/* `data` may be NULL. */
clutch_status clutch__block_create(clutch_context *context, const clutch__shape *shape, const void *data,
                                   clutch__block **block);

/* An SVM block must be at rest. */
void clutch__block_destroy(clutch_context *context, clutch__block *block);

/* Notes a queue before work on it uses the block. Takes the context's lock. */
clutch_status clutch__block_note_queue(clutch__block *block, clutch_queue *queue);

/* These three are for a block that no object owns. */

/* Turns each use into a fence. False if that failed for some. */
bool clutch__block_fence(clutch_context *context, clutch__block *block);

/* Whether all work on a fenced block is done; with `wait`, it blocks until then. */
bool clutch__block_at_rest(clutch_context *context, clutch__block *block, bool wait);

/* Queues a fill with ones, which read as NaN or -1, behind the fences of a block, and fences that. */
bool clutch__block_poison(clutch_context *context, clutch__block *block);

/* Whether the work that was on the context's queue when a second queue was made is done. */
bool clutch__solo_work_done(clutch_context *context);

#endif
