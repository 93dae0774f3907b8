/* What each fuzz target defines. */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Gives a reader the bytes, which it may change, and says whether the reader accepted them. */
bool fuzz_read(char *data, size_t size);

/* Ends the process unless a promise of the reader's holds. */
#define REQUIRE(promise) \
    ((promise) ? (void)0 \
               : ((void)fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #promise), abort()))

#endif
