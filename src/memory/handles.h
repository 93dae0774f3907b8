/* Raw cl_mem handles: those that the caller takes from our objects, and those that it hands to us. */
#ifndef CLUTCH_MEMORY_HANDLES_H
#define CLUTCH_MEMORY_HANDLES_H

#include "memory/memory.h"

/* Gives a reference to the object that allocated a handle which the caller has taken, or NULL. The handle may
 * be any bytes, as it is never followed. */
clutch__memory *clutch__memory_of_handle(clutch_context *context, cl_mem handle);

/* Takes an object that is ending out of the table of such handles. */
void clutch__memory_hide(clutch__memory *memory);

#endif
