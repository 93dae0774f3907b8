/* Copies of a launch's memory for trials to work on. Arguments that overlap do so in their copies too. */
#ifndef CLUTCH_TUNE_COPIES_H
#define CLUTCH_TUNE_COPIES_H

#include "memory/memory.h"
#include "tune/traits.h"

/* One stretch of memory, which one argument or several lie in. */
typedef struct clutch__copy {
    clutch_arg whole;
    size_t size;
    clutch_type type; /* U8 unless it is known to hold floats. */
    unsigned uses;    /* Of all its arguments. */
    size_t first_arg;
} clutch__copy;

typedef struct clutch__copies {
    clutch_arg *callers; /* The caller's arguments, where an image that came as bytes is wrapped. */
    clutch_arg *args;    /* The same, with copies in place of its memory. */
    struct clutch__copy_place {
        clutch__copy *copy; /* NULL for an argument that has none. */
        size_t offset;
    } * places;
    size_t arg_count;
    clutch__copy *items;
    size_t count;
} clutch__copies;

/* Queues the copying. With `for_timing` it leaves out what is certainly only read. It fails for memory that
 * cannot be copied. Free the copies either way. */
clutch_status clutch__copies_make(clutch__copies *copies, clutch_queue *queue, const clutch_kernel *kernel,
                                  const clutch__traits *traits, const clutch_arg *args, bool for_timing);
void clutch__copies_free(clutch__copies *copies);

/* Makes memory of the same kind and size, and copies between two such. */
clutch_status clutch__memory_like(const clutch_arg *like, clutch_arg *made);
clutch_status clutch__copy_whole(clutch_queue *queue, const clutch_arg *to, const clutch_arg *from);

/* Fails for an argument by which a launch could write something that cannot be copied. */
clutch_status clutch__check_copyable(const clutch_kernel *kernel, size_t index, const clutch_arg *arg);

/* A kernel can follow any number that is the address of shared virtual memory, whatever its type. So this
 * fails if an argument's contents hold one. */
clutch_status clutch__refuse_addresses(const clutch_kernel *kernel, size_t index, clutch__bytes contents);

/* Whether the language itself, and not only our reading of the source, keeps the kernel from writing it. */
static inline bool clutch__is_certainly_input(unsigned uses, const clutch_arg *arg)
{
    return clutch__is_input(uses) && (uses & CLUTCH__DECLARED_CONSTANT || arg->kind == CLUTCH_ARG_IMAGE);
}

/* Bytes, with no gap between rows. */
size_t clutch__packed_size(const clutch_arg *arg);

#endif
