/* What the drop-in knows of a client's program.
 *
 * The client holds the driver's real program. On a hit that stays unbuilt, and a hidden twin, built from the
 * cached binary, answers for it. */
#ifndef CLUTCH_DROPIN_SHADOW_H
#define CLUTCH_DROPIN_SHADOW_H

#include "dropin.h"
#include "handles.h"
#include "program/program.h"

typedef struct clutch__shadow {
    clutch__node node;
    cl_program handle;
    cl_context context;
    bool is_il;
    clutch__text input;

    /* clutch__shadow_lock guards the rest. */
    size_t references;      /* The client's, the twin's kernels' and our own; the driver counts each too. */
    size_t own_references;  /* The drop-in's, which the client must not see. */
    clutch__text constants; /* field(id, bytes)*, in the order in which they were set. */
    bool loading;
    bool compiled; /* The driver has been asked to build the real program, which may so have kernels. */
    bool exposed;  /* An unknown extension has been given it, and may have changed what a build makes. */
    clutch_program *unsaved; /* A compile that may not have ended yet, with its options. */
    char *unsaved_options;
    clutch_program *at_exit; /* One that waits for the exit to be saved. */
    bool kept;               /* We hold it until then. */

    /* These change only in a build, which OpenCL allows no kernel or other build beside. */
    cl_program twin;
    cl_program
        spare_twin; /* One that the real program has taken over from, which a thread may still be using. */
    cl_device_id devices[CLUTCH__MOST_PROGRAM_DEVICES]; /* The twin's, in the order of the real program's. */
    cl_uint device_count;
    clutch__text options; /* The twin's. */
    bool had_kernels;     /* Of the twin, which may have changed its variables. */
    size_t kernel_count;
    clutch__text answers;
    clutch__text binary; /* The PTX that the client is shown, if the twin is from native code. */
} clutch__shadow;

void clutch__shadow_lock(void);
void clutch__shadow_unlock(void);

/* NULL for a program that we leave alone. It lives as long as the client's reference. */
clutch__shadow *clutch__shadow_of(cl_program program);

/* Each also retains or releases the driver's program. */
cl_int clutch__shadow_retain(clutch__shadow *shadow, bool own);
cl_int clutch__shadow_release(clutch__shadow *shadow, bool own);

/* CL_INVALID_OPERATION while it has kernels. */
cl_int clutch__shadow_drop_twin(clutch__shadow *shadow);

/* The same, before a build or a compile for some devices. The twin's other devices must stay built, so the
 * real program is compiled for those. */
cl_int clutch__shadow_yield(clutch__shadow *shadow, const cl_device_id *devices, cl_uint device_count);

/* Gives what an extension's function is to get for a word that may be a program: the twin, if that answers
 * for it. Unless the function is `known` only to use the built program, the cache then stands aside. */
cl_program clutch__shadow_expose(cl_program program, bool known);

/* The same for every program, present and future, when a function cannot be watched. */
void clutch__shadows_expose_all(void);

/* How this thread's latest build went, as "hit" or as the word for a reason. */
const char *clutch__last_build_outcome(void);

/* The driver has accepted a call that looked wrong. Its callback may have released the program. */
void clutch__shadow_note_compile(cl_program program);

cl_int CL_API_CALL clutch__shadow_build(cl_program program, cl_uint device_count, const cl_device_id *devices,
                                        const char *options, clutch__program_callback callback, void *user);

/* Prepares a build of it, as clutch__prepare_client does. */
void clutch__shadow_prepare(const clutch__shadow *shadow, const clutch__digest *device_key,
                            const char *options, clutch__prepared *prepared);

#endif
