/* What the drop-in's standard entry points share with the file that completes each library. */
#ifndef CLUTCH_DROPIN_EXPORTS_H
#define CLUTCH_DROPIN_EXPORTS_H

#include "dropin.h"

/* A library that links the static drop-in must not offer OpenCL to the rest of its process. */
#ifdef CLUTCH_STATIC_DROPIN
#define EXPORT __attribute__((visibility("hidden")))
#else
#define EXPORT __attribute__((visibility("default")))
#endif

/* The name by which the real library is opened; NULL if it is to be searched for. */
extern const char *const clutch__real_library;

/* The real library's function of that name, or NULL. `own` is ours, which a look-up may find instead. */
void *clutch__vendor_function(const char *name, void (*own)(void));

#endif
