/* The pool of idle blocks, and the count of all a context's memory. */
#ifndef CLUTCH_MEMORY_POOL_H
#define CLUTCH_MEMORY_POOL_H

#include "memory/block.h"

#include <clutch/memory.h>

enum { CLUTCH__POOL_BUCKET_BITS = 8 };

typedef struct clutch__pool {
    bool enabled;
    bool poison;
    /* The drop-in sets this, to fence a released block by its own rules; false if the block must go. Its
     * client sees the driver's handles, so sizes are then never rounded. */
    bool (*fence_for_client)(clutch_context *context, clutch__block *block);
    size_t max_idle;
    size_t max_idle_count;
    size_t budget; /* 0 for none. */
    clutch__mutex
        views; /* Guards the handles that lie over a block, sub-buffers and that of SVM, and `exposed`. */
    clutch__table exposed; /* The memory whose raw handle the caller has taken, by that handle. */
    clutch__mutex mutex;   /* Guards all that follows. */
    clutch_memory_stats stats;
    clutch__list idle;  /* The oldest first, as in the other lists. */
    clutch__list dying; /* SVM that work may still touch, which the driver would free without waiting. */
    clutch__list svm;   /* The SVM that has an owner. */
    uint64_t dying_size;
    size_t dying_count;
    size_t fewest_dying;                                 /* Since they were all last looked at. */
    clutch__list buckets[1 << CLUTCH__POOL_BUCKET_BITS]; /* The idle blocks again, by their shape. */
} clutch__pool;

clutch_status clutch__pool_open(clutch_context *context, const clutch_context_desc *desc);
void clutch__pool_close(clutch_context *context);

/* Makes a block of just that shape, which is counted, but is never given to another owner. */
clutch_status clutch__pool_take_new(clutch_context *context, const clutch__shape *shape, const void *data,
                                    clutch__block **block);

/* A buffer's block may be larger than its shape asks. */
clutch_status clutch__pool_take(clutch_context *context, const clutch__shape *shape, const void *data,
                                clutch__block **block);
void clutch__pool_return(clutch_context *context, clutch__block *block);

/* Whether any SVM has an owner; and whether an aligned word of some bytes is an address in such. */
bool clutch__has_svm(clutch_context *context);
bool clutch__points_into_svm(clutch_context *context, clutch__bytes bytes);

/* It first frees the dying SVM whose work is done. */
clutch_memory_stats clutch__pool_stats(clutch_context *context);

/* True if anything was freed. */
bool clutch__pool_trim(clutch_context *context, size_t max_idle);

/* Some drivers allocate at first use, so queued work can be what finds the device full. */
static inline bool clutch__pool_made_room(clutch_context *context, cl_int error)
{
    return error == CL_MEM_OBJECT_ALLOCATION_FAILURE && clutch__pool_trim(context, 0);
}

#define CLUTCH__WITH_ROOM(context, error, call) \
    do {                                        \
        (error) = (call);                       \
    } while (clutch__pool_made_room(context, error))

#endif
