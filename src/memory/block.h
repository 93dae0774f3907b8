/* A block is one allocation of the driver's. */
#ifndef CLUTCH_MEMORY_BLOCK_H
#define CLUTCH_MEMORY_BLOCK_H

#include "context/command.h"
#include "memory/image_format.h"

/* Blocks of equal shape can stand in for each other. It has no padding, and is compared as bytes. */
typedef struct clutch__shape {
    size_t size;  /* Bytes. */
    size_t width; /* 0 for a buffer. */
    size_t height;
    size_t depth;
    cl_image_format format;
    uint32_t flags; /* The cl_mem_flags, less CL_MEM_COPY_HOST_PTR. */
    uint16_t svm;   /* A clutch_svm. */
    uint16_t kind;  /* A clutch_image_kind. */
} clutch__shape;

typedef struct clutch__block {
    clutch__block_usage usage;
    clutch__link by_age;    /* In the pool's list of idle blocks, or of those that wait to be freed. */
    clutch__link by_shape;  /* In one of the pool's buckets, while it is idle. */
    clutch__link among_svm; /* In the pool's list of those, while it has an owner. */
    clutch__shape shape;
    cl_mem handle;  /* For SVM, NULL until it is needed. */
    cl_mem storage; /* The buffer under a 1D buffer image. */
    void *svm;
    uint64_t serial;
    bool pooled; /* It may go to the pool when it is released. */
    bool reused; /* It has had an earlier owner. */
} clutch__block;

/* Checks the access. */
clutch_status clutch__memory_flags(clutch_access access, bool host_visible, uint32_t *flags);

/* `data` may be NULL. */
clutch_status clutch__block_create(clutch_context *context, const clutch__shape *shape, const void *data,
                                   clutch__block **block);

/* Lays a cl_mem over SVM that has none yet, so that transfers and views can treat it as any other buffer.
 * That waits for their first need of it, as PoCL searches all of a context's SVM to make one. */
cl_int clutch__block_open_handle(const clutch_context *context, clutch__block *block);

/* An SVM block must be at rest. */
void clutch__block_destroy(clutch_context *context, clutch__block *block);

/* Queues a fill with ones, which read as NaN or -1, behind the fences of a released block. */
bool clutch__block_poison(clutch_context *context, clutch__block *block);

#endif
