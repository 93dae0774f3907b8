/* What a kernel's text does with the memory of one of its parameters. */
#ifndef CLUTCH_SOURCE_POINTER_USES_H
#define CLUTCH_SOURCE_POINTER_USES_H

#include "source/outline.h"

enum {
    CLUTCH__READS = 1,
    CLUTCH__WRITES = 2,
    CLUTCH__ESCAPES = 4, /* It goes somewhere that was not followed, so it may be read or written. */
    CLUTCH__DECLARED_CONSTANT = 8,
    CLUTCH__ADDS = 16, /* It is added to or taken from. Any other change is a write. */
};

/* Follows the name through casts, arithmetic, other variables, functions and macros. Gives the bits above. */
unsigned clutch__uses_of_parameter(const clutch__outline *outline, const char *kernel, const char *name);

#endif
