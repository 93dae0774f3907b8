/* What a source's typedefs, structs and enums stand for. A driver gives only the name of a parameter's type,
 * and PoCL does not check the size of what it is passed, so this is read from the text. Whatever is in doubt
 * is left unknown, as a wrong answer would refuse a valid launch. */
#ifndef CLUTCH_SOURCE_NAMED_TYPES_H
#define CLUTCH_SOURCE_NAMED_TYPES_H

#include "base/table.h"
#include "source/prepare.h"

enum { CLUTCH__FLOATING = 1, CLUTCH__INTEGER = 2 };

/* Zero means that nothing is known. */
typedef struct clutch__type_facts {
    unsigned lanes; /* With `type`, the scalar or vector that it certainly is. */
    clutch_type type;
    uint32_t size; /* In bytes, if that is certain. */
    uint32_t alignment;
    /* If each of its definitions is a scalar or a vector: the bits of their classes, and of their sizes,
     * which are powers of two. */
    uint32_t classes;
    uint32_t sizes;
} clutch__type_facts;

/* The facts of "float", "uint4", "unsigned int" and the like; zero for any other name. */
clutch__type_facts clutch__built_in_type(const char *name);

/* Start with the first two fields set, and the rest zero. The text is read when it is first needed. */
typedef struct clutch__named_types {
    const clutch_device *device;
    const clutch__prepared *prepared;
    bool read;
    bool incomplete; /* The compiler may have seen definitions that are not in the table. */
    clutch__table table;
} clutch__named_types;

/* The name is as the driver gives it, such as "real" or "struct box". */
clutch__type_facts clutch__named_type(clutch__named_types *types, const char *name);
void clutch__named_types_free(clutch__named_types *types);

#endif
