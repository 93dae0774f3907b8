/* Programs, and a context's table of them. */
#ifndef CLUTCH_PROGRAM_PROGRAM_H
#define CLUTCH_PROGRAM_PROGRAM_H

#include "context/context.h"

enum { CLUTCH__MOST_PROGRAM_DEVICES = 16 };

/* Something that a later module has worked out about a program. It is the start of one block from malloc. */
typedef struct clutch__program_extra {
    struct clutch__program_extra *next;
    clutch__digest key;
} clutch__program_extra;

struct clutch_program {
    clutch__node node;             /* In the context's table, by its key. */
    clutch__references references; /* The tables' and the caller's; only the latter also hold the context. */
    clutch_context *context;
    cl_program handle;
    /* These are the context's, except in the drop-in, where they are the client's and may be several. */
    cl_context owner;
    cl_device_id devices[CLUTCH__MOST_PROGRAM_DEVICES];
    cl_uint device_count;
    bool mixed; /* The devices differ, so the binary has a field for each, whose tag is its index plus one. */
    bool for_client;
    bool must_compile; /* No entry is to be loaded for it. */
    /* If it is set, the handle is the client's own, and this counts the references to it that no kernel
     * holds. */
    const size_t *client_references;
    clutch_program_info info;
    clutch__text label;
    clutch__text log;        /* After a failure, the error. */
    clutch__text signatures; /* See signature.h, or for a client answers.h. */
    clutch__text binary;     /* Once the caller has asked for it; for a client, the PTX behind native code. */
    clutch__text delivery;   /* A worker's record, until it is loaded. */
    clutch__text source;     /* As the compiler was given it, for the tuner; empty if that is not known. */
    _Atomic(clutch__program_extra *) extras;
    clutch__text bypass_reason;
    clutch__text reached_include; /* The line of a missing header that the driver does not skip. */
    clutch__text constants;       /* As in clutch__prepared. */
    clutch__key_parts parts;      /* These three are for its entry. */
    uint32_t strikes;
    bool fit_to_save; /* Its key covers all that it was built from, and its signatures are whole. */
    bool may_be_native;
    bool only_without_copy; /* Its entry has a copy's binary already. */
    clutch_program *next_to_save;

    /* Guarded by the table's lock. */
    clutch__list names;
    bool building;
    bool handed_over; /* Whoever next asks for it finishes the build. */
    clutch_status failure;
    cl_int opencl_error;
};

typedef struct clutch__programs {
    clutch__mutex mutex;
    clutch__condition built;
    clutch__mutex compiler; /* For a driver that cannot build on two threads. */
    clutch__table by_key;
    clutch__table by_name;
    atomic_size_t asked_for;                        /* Builds that a caller is waiting for. */
    _Atomic(struct clutch__recipe_writer *) recipe; /* NULL unless one is being saved. */
    atomic_bool has_built;                          /* For the caller; the writer stays from then on. */
    struct clutch_batch *own_batch;                 /* Of the recipe that the environment names. */
    int driver_cache;                               /* A clutch__driver_cache, once it is known. */
    _Atomic uint64_t hits, native_hits, stored, by_workers;
    _Atomic uint64_t reasons[CLUTCH__REASON_COUNT];
} clutch__programs;

clutch_status clutch__programs_open(clutch_context *context);
void clutch__programs_close(clutch_context *context);
void clutch__programs_forget_names(clutch__programs *programs);

/* Brackets a build that a caller waits for. The second returns when there is none. */
void clutch__programs_ask(clutch__programs *programs, bool begins);
void clutch__programs_await_asked(clutch__programs *programs);

/* Adds a program to the recipe that is being saved, if there is one. */
void clutch__programs_note(clutch_context *context, const clutch_program_desc *desc,
                           const clutch__prepared *prepared);

/* With one reference, which does not hold the context. NULL if memory has run out. */
clutch_program *clutch__program_allocate(clutch_context *context, const char *label);
void clutch__program_drop(void *program);

/* Any thread may call these. The program frees what it is given. */
const clutch__program_extra *clutch__program_find_extra(clutch_program *program, const clutch__digest *key);
void clutch__program_add_extra(clutch_program *program, clutch__program_extra *extra);

/* Finds, waits for or builds a program. The reference does not hold the context. */
clutch_status clutch__program_obtain(clutch_context *context, const clutch__prepared *prepared,
                                     clutch_program **program);
bool clutch__program_known(clutch_context *context, const clutch__prepared *prepared);

/* Enters a program as under way, for a worker to fill its `delivery`; NULL if the table has it already.
 * Someone must obtain it after it is handed over. */
clutch_program *clutch__program_claim(clutch_context *context, const clutch__prepared *prepared);
void clutch__program_hand_over(clutch_program *program);

/* A quick guess at whether the program would come from the cache. */
bool clutch__cache_may_have(clutch_context *context, const clutch__prepared *prepared);

/* Whether the driver would look for a header that the key lacks, which `reached_include` then names. */
bool clutch__program_reaches_include(clutch_program *program, const clutch__prepared *prepared);

/* Gives the program its handle from the cache, or else the reason why it must be compiled. */
clutch__reason clutch__program_try_cache(clutch_program *program, const clutch__prepared *prepared);

/* Gives a program its handle: from a worker's delivery, the cache or the compiler. */
clutch_status clutch__program_build(clutch_program *program, const clutch__prepared *prepared);

/* Compiles a program, and fails unless it is fit to be saved. */
clutch_status clutch__program_compile_to_save(clutch_program *program, const clutch__prepared *prepared);

/* Compiles a client's program in an OpenCL context, only to save it, unless it is `cached` by now. With
 * `hurry`, it is left to the driver's own cache where a fetch is slow. */
clutch_status clutch__program_fill_cache(clutch_context *context, cl_context owner,
                                         const clutch__prepared *prepared, bool hurry, bool *cached);

/* Notes what saving the program will need. A compile does this itself. */
clutch_status clutch__program_describe(clutch_program *program, const clutch__prepared *prepared);

/* `whole` says that every kernel was made and its signature learnt, so the program is fit to be saved. */
clutch_status clutch__program_compile(clutch_program *program, const clutch__prepared *prepared, bool *whole);
clutch_status clutch__program_load(clutch_program *program, const clutch__prepared *prepared,
                                   clutch__bytes binary);

/* The arguments of clBuildProgram, and that call under the device's quirks. */
typedef struct clutch__driver_build {
    cl_program handle;
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    clutch__program_callback callback;
    void *user;
} clutch__driver_build;
cl_int clutch__run_driver_build(clutch_context *context, const clutch__driver_build *build);

/* Appends the driver's binary. None of the program's kernels may be running. */
clutch_status clutch__program_fetch_idle(const clutch_program *program, clutch__text *binary);

/* Whether a fetch could harm a running kernel of the program; and whether none of its kernels exists. */
bool clutch__fetch_disturbs_kernels(const clutch_program *program);
bool clutch__program_has_no_kernels(const clutch_program *program);

/* Appends the binary of a copy of the program, which it compiles. */
clutch_status clutch__program_fetch_copy(const clutch_program *program, clutch__text *binary);

/* For a driver that cannot build on two threads: gives clutch__lock or clutch__unlock the compiler's lock. */
void clutch__take_turn(const clutch_context *context, void (*step)(clutch__mutex *mutex));

/* For clutch__query_string, with a clutch_program. */
cl_int clutch__query_program(const void *subject, cl_uint name, size_t size, void *value, size_t *size_out);

/* Reads CL_PROGRAM_BUILD_LOG or CL_PROGRAM_BUILD_OPTIONS in place of `text`. */
clutch_status clutch__program_build_text(const clutch_program *program, cl_uint name, clutch__text *text);

#endif
