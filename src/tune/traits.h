/* What a kernel's source shows of it, by which the tuner knows what is safe to try. */
#ifndef CLUTCH_TUNE_TRAITS_H
#define CLUTCH_TUNE_TRAITS_H

#include "program/kernel.h"
#include "source/pointer_uses.h"

typedef struct clutch__traits {
    clutch__program_extra extra; /* Its program keeps it, under the kernel's name. */
    bool has_source;
    bool knows_group;       /* It may work otherwise in a group of another size. */
    bool knows_global_size; /* Likewise if its global size is rounded up. */
    bool has_variables;     /* It uses a variable of the program's that can change. */
    bool takes_stored_pointers;
    uint8_t uses[]; /* For each argument, the bits of pointer_uses.h. */
} clutch__traits;

/* Lends them for the life of the kernel's program. With no source, it takes the worst of the group and the
 * uses. */
clutch_status clutch__traits_of(const clutch_kernel *kernel, const clutch__traits **traits);

/* Whether the uses of an argument show that the kernel never writes it, and that it never reads it. */
static inline bool clutch__is_input(unsigned uses)
{
    return !(uses & (CLUTCH__WRITES | CLUTCH__ADDS)) &&
           (uses & CLUTCH__DECLARED_CONSTANT || !(uses & CLUTCH__ESCAPES));
}

static inline bool clutch__is_output(unsigned uses)
{
    return uses == CLUTCH__WRITES;
}

#endif
