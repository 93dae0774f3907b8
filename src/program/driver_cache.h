/* What the driver's own cache of compiled programs can be expected to do. */
#ifndef CLUTCH_PROGRAM_DRIVER_CACHE_H
#define CLUTCH_PROGRAM_DRIVER_CACHE_H

#include "context/context.h"

typedef enum clutch__driver_cache {
    CLUTCH__DRIVER_CACHE_NONE = 1, /* It is off, or we know of none. */
    CLUTCH__DRIVER_CACHE_EMPTIED,  /* It is empty, though an earlier process has filled it, as in a container.
                                    */
    CLUTCH__DRIVER_CACHE_NEW,
    CLUTCH__DRIVER_CACHE_FILLED,
} clutch__driver_cache;

/* As it was at the first call for this context, which must come before its first build. */
clutch__driver_cache clutch__driver_cache_of(clutch_context *context);

/* Whether what the driver compiles now is likely to be there at the next start, and to be worth leaving to
 * it. */
static inline bool clutch__driver_cache_lasts(clutch_context *context)
{
    return context->device->quirks[CLUTCH__TRUST_DRIVER_CACHE] &&
           clutch__driver_cache_of(context) >= CLUTCH__DRIVER_CACHE_NEW;
}

#endif
