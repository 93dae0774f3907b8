/* Completes the library that audit.c puts in front of a program's loader. It links that loader under a name
 * of its own, so whatever else the loader exports is still found. */
#include "exports.h"

const char *const clutch__real_library = CLUTCH_REAL_LOADER;
