/* Decides when memory may be used, and when it may be reused. No other file touches the fields below.
 *
 * A block is one allocation of the driver's. An object is a buffer, an image or a view that a caller holds.
 *
 * The protocol:
 *
 * 1. Before work that touches an object is queued, clutch__usage_note adds the queue to the uses of the
 *    object's block. A use names its queue by a serial number, and does not keep the queue alive.
 * 2. When a queue that has been noted loses its last reference, it is retired: it gets a final marker, and is
 *    destroyed once that marker has ended. So a serial that names no queue stands for work that is done.
 * 3. When a block's last object is released, clutch__usage_release turns each use into a fence, which is a
 *    marker on that queue. The block is at rest, and may have a new owner, once all its fences have ended.
 * 4. While the context has only its own in-order queue, step 3 needs no fence, since the next owner's work
 *    must queue behind the last one's. Such a block is "inherited". It is not handed on while a user event is
 *    open, as the earlier work may then wait for something that the new owner does.
 * 5. A second queue ends that. Its maker first sets `several_queues`, and then queues the marker
 *    `end_of_solo`. Whoever still saw one queue had queued its work before that, so the marker comes after
 *    the earlier owners of every inherited block, and other queues wait for it before they use one.
 * 6. A block that is released while mapped, or whose raw handle may be in use on a queue that we cannot
 *    mark, is never reused.
 *
 * The order of locks is that of clutch__lock_rank. Debug builds assert both the order and the protocol. */
#ifndef CLUTCH_CONTEXT_USAGE_H
#define CLUTCH_CONTEXT_USAGE_H

#include "base/list.h"
#include "base/os.h"
#include "base/table.h"
#include "driver/api.h"

/* A thread that holds one of these locks may take only those further down. */
typedef enum clutch__lock_rank {
    CLUTCH__RECORDING_LOCK, /* A log callback may take a second recording's lock inside the first. */
    CLUTCH__KERNEL_LOCK,
    CLUTCH__VIEWS_LOCK,
    CLUTCH__POOL_LOCK,
    CLUTCH__USAGE_LOCK,
    CLUTCH__LOCK_RANKS
} clutch__lock_rank;

#ifdef NDEBUG
#define clutch__lock_in_order(mutex, rank) clutch__lock(mutex)
#define clutch__unlock_in_order(mutex, rank) clutch__unlock(mutex)
#else
void clutch__lock_in_order(clutch__mutex *mutex, clutch__lock_rank rank);
void clutch__unlock_in_order(clutch__mutex *mutex, clutch__lock_rank rank);

/* For assertions: whether this thread holds a lock of that rank. */
bool clutch__holds_lock(clutch__lock_rank rank);
#endif

/* The part of a context. Its lock also guards the parts of its queues, and the uses of owned blocks. */
typedef struct clutch__context_usage {
    clutch__mutex mutex;
    clutch__table queues; /* Those that have been noted, by serial, until their work is known to be done. */
    clutch__list retired;
    atomic_bool several_queues;
    _Atomic(cl_event) end_of_solo;
    /* Events that only the host can end, or that may be such. Contexts that share events count them in the
     * first. */
    atomic_size_t open_user_events;
} clutch__context_usage;

/* The part of a queue. */
typedef struct clutch__queue_usage {
    clutch__node node; /* Its key begins with the serial. */
    uint64_t serial;   /* Never 0, and never given twice in the process. */
    size_t holds;      /* One for the table, and one for each thread that is marking the queue. */
    clutch__link retired;
    cl_event end; /* The final marker of a retired queue. */
} clutch__queue_usage;

typedef struct clutch__use {
    uint64_t queue; /* A serial, or 0 once the use has become a fence. */
    cl_event fence; /* Ends after all that the queue did with the block; NULL if that is over already. */
    bool raw;       /* The caller may queue work there itself, on the raw handle. */
} clutch__use;

enum { CLUTCH__INLINE_USES = 4 };

/* The part of a block. While no object owns the block, it belongs to whoever has it, and needs no lock. */
typedef struct clutch__block_usage {
    _Atomic uint64_t last_queue; /* One of `uses`, for the check that takes no lock. */
    atomic_size_t maps;
    atomic_bool untracked; /* Work that we cannot mark may use its raw handle. */
    atomic_bool inherited;
    bool owned;
    size_t count;
    size_t capacity;
    clutch__use *uses; /* By rising serial; `inline_uses`, or from malloc. */
    clutch__use inline_uses[CLUTCH__INLINE_USES];
} clutch__block_usage;

/* The part of an object. */
typedef struct clutch__object_usage {
    _Atomic uint64_t ready_on;  /* The serial of a queue on which a launch has nothing more to note. */
    clutch__block_usage *block; /* NULL for memory that we did not allocate. */
    atomic_bool with_gl;        /* It is GL's, and not acquired. */
} clutch__object_usage;

/* Contexts. */

void clutch__usage_open(clutch_context *context);

/* Destroys the retired queues. Call it when no block is left. */
void clutch__usage_close(clutch_context *context);

/* Count the user events. While one is open, nothing may wait for a queue unless the caller asks. */
void clutch__usage_user_event_opened(clutch_context *context);
void clutch__usage_user_event_closed(clutch_context *context);
bool clutch__usage_has_open_user_event(const clutch_context *context);

/* Whether a queue other than the one that writes some memory may be the next to read it. */
bool clutch__usage_has_several_queues(const clutch_context *context);

/* Queues. */

/* Call before the caller gets a queue beside the context's own (step 5). */
clutch_status clutch__usage_admit_queue(clutch_context *context);

/* Gives a new queue its serial. */
void clutch__usage_start_queue(clutch_queue *queue);

/* Takes over a queue that has lost its last reference, and destroys it now or later (step 2). */
void clutch__usage_retire_queue(clutch_queue *queue);

/* What stands for a queue after it has gone, when its address may be another's. */
static inline uint64_t clutch__usage_serial(const clutch__queue_usage *queue)
{
    return queue->serial;
}

/* Objects. */

/* Makes an object the owner of a block, or a view of it. */
static inline void clutch__usage_attach(clutch__object_usage *object, clutch__block_usage *block)
{
    object->block = block;
}

/* Call before queuing work that touches the object (step 1). It fails for an object that GL has. */
clutch_status clutch__usage_note(const clutch__object_usage *object, clutch_queue *queue);

/* After that, a launch may remember the queue, unless the object is from GL. Later launches on the same
 * queue then need only the second call, which also shows that the object is of the queue's context. */
static inline void clutch__usage_remember(clutch__object_usage *object, uint64_t queue_serial)
{
    atomic_store_explicit(&object->ready_on, queue_serial, memory_order_release);
}

static inline bool clutch__usage_remembers(const clutch__object_usage *object, uint64_t queue_serial)
{
    return atomic_load_explicit(&object->ready_on, memory_order_acquire) == queue_serial;
}

/* Call when a map or an unmap has been queued. */
void clutch__usage_mapped(const clutch__object_usage *object);
void clutch__usage_unmapped(const clutch__object_usage *object);

/* Call when the caller takes the raw handle to use on `queue`. With NULL, or with a queue of another context,
 * the block is never reused, and the call may wait for the work of its earlier owner. */
void clutch__usage_expose(clutch_context *context, const clutch__object_usage *object, clutch_queue *queue);

/* Whether an object from GL is GL's at present. */
void clutch__usage_set_with_gl(clutch__object_usage *object, bool with_gl);
bool clutch__usage_is_with_gl(const clutch__object_usage *object);

/* Blocks. A new one is owned; the other calls are for a block whose last object has gone. */

void clutch__usage_start_block(clutch__block_usage *block);
void clutch__usage_end_block(clutch_context *context, clutch__block_usage *block);

typedef enum clutch__next_owner {
    CLUTCH__NO_NEXT_OWNER,
    CLUTCH__NEXT_OWNER_QUEUES, /* It touches the memory only through queued work. */
    CLUTCH__NEXT_OWNER_WAITS,  /* It needs the earlier work to be over, as the host does with SVM. */
} clutch__next_owner;

/* Steps 3, 4 and 6. False if the block must not be reused. Hold no pool's lock. */
bool clutch__usage_release(clutch_context *context, clutch__block_usage *block, clutch__next_owner next);

/* Gives the block to a new owner if that is safe now. It never waits. Hold the pool's lock. */
bool clutch__usage_claim(clutch_context *context, clutch__block_usage *block);

/* Whether all work on the block is done. With `wait`, it blocks until then. Hold no pool's lock. */
bool clutch__usage_at_rest(clutch_context *context, clutch__block_usage *block, bool wait);

/* Copies the fences of a released block for a wait list, and gives their number. If they do not all fit, it
 * gives more than CLUTCH__INLINE_USES. */
size_t clutch__usage_fences(const clutch__block_usage *block, cl_event fences[CLUTCH__INLINE_USES]);

/* Takes over the event of a command that waits for those fences, and makes it the only one. */
void clutch__usage_replace_fences(clutch_context *context, clutch__block_usage *block, cl_event fence);

#endif
