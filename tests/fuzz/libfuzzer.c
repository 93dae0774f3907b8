/* libFuzzer's entry point, for any target. */
#include "fuzz.h"

#include <string.h>

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    char *copy = malloc(size ? size : 1);
    if (copy)
        fuzz_read(memcpy(copy, data, size), size);
    free(copy);
    return 0;
}
/* NOLINTEND(readability-identifier-naming) */
