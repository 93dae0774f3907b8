/* A contest between a kernel and one rival, in which being a finalist does not depend on speed. */
#ifndef TEST_RIVAL_H
#define TEST_RIVAL_H

#include "support/test.h"

/* Tunes the kernel `work`, in which RIVAL is 0 or 1. */
bool rival_reaches_the_final(const char *source, clutch_range global, const clutch_arg *args,
                             size_t arg_count, double tolerance);

#endif
