/* Programs, and a context's table of them. */
#ifndef CLUTCH_PROGRAM_PROGRAM_H
#define CLUTCH_PROGRAM_PROGRAM_H

#include "context/context.h"

struct clutch_program {
    clutch__node node;             /* In the context's table, by the recipe's key. */
    clutch__references references; /* The tables' and the caller's; only the latter also hold the context. */
    clutch_context *context;
    cl_program handle;
    clutch_program_info info;
    clutch__text label;
    clutch__text log;        /* After a failure, the error. */
    clutch__text signatures; /* See signature.h. */
    clutch__text binary;     /* Once the caller has asked for it. */

    /* Guarded by the table's lock. */
    bool building;
    clutch_status failure;
    cl_int opencl_error;
};

typedef struct clutch__programs {
    clutch__mutex mutex;
    clutch__condition built;
    clutch__table by_key;
    clutch__table by_name;
    _Atomic uint64_t hits, misses, bypassed, stored;
} clutch__programs;

clutch_status clutch__programs_open(clutch_context *context);
void clutch__programs_close(clutch_context *context);

/* With one reference, which does not hold the context. NULL if memory has run out. */
clutch_program *clutch__program_allocate(clutch_context *context, const char *label);
void clutch__program_drop(void *program);

/* Gives a program its handle, from the cache or the compiler. */
clutch_status clutch__program_build(clutch_program *program, const clutch__recipe *recipe);

clutch_status clutch__program_fetch_binary(const clutch_program *program, clutch__text *binary);

/* Reads CL_PROGRAM_BUILD_LOG or CL_PROGRAM_BUILD_OPTIONS in place of `text`. */
clutch_status clutch__program_build_text(const clutch_program *program, cl_uint name, clutch__text *text);

#endif
