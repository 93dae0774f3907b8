/* What the drop-in knows of a client's program.
 *
 * The client holds the driver's real program. On a hit that stays unbuilt, and a hidden twin, built from the
 * cached binary, answers for it. */
#ifndef CLUTCH_DROPIN_SHADOW_H
#define CLUTCH_DROPIN_SHADOW_H

#include "dropin.h"
#include "handles.h"
#include "source/prepare.h"

/* A compile that is not saved yet. */
typedef struct clutch__unsaved {
    const clutch_device *device; /* NULL for none. */
    clutch__key_parts parts;
    uint32_t strikes;
    char *options;
} clutch__unsaved;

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
    clutch__unsaved unsaved;
    struct clutch__shadow *next_at_exit;

    /* These change only in a build, which OpenCL allows no kernel or other build beside. */
    cl_program twin;
    size_t kernel_count;
    clutch__text answers;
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

/* The driver has accepted a call that looked wrong. Its callback may have released the program. */
void clutch__shadow_note_compile(cl_program program);

cl_int CL_API_CALL clutch__shadow_build(cl_program program, cl_uint device_count, const cl_device_id *devices,
                                        const char *options, clutch__program_callback callback, void *user);

/* Gives the reason why no key can cover the build, or fills in the parts but for the device. The line or the
 * option behind a reason is appended to `cause`, unless that is NULL. */
clutch__reason clutch__shadow_key(const clutch__shadow *shadow, const char *options, clutch__key_parts *parts,
                                  clutch__text *cause);

/* Whether the driver would look for a header that the key lacks. It may run a small compile to find out. */
bool clutch__shadow_reaches_include(const clutch__shadow *shadow, cl_device_id device, const char *options,
                                    clutch__text *cause);

#endif
