/* The headers are read as for Arm, on a host that may have no C library for it. This is all that they use. */
#include <stddef.h>

void *memset(void *bytes, int value, size_t size);
