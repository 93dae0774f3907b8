/* Seeded numbers for property tests, the same on every platform. */
#include "support/test.h"

#include <stdlib.h>

uint32_t test_random(void)
{
    static uint64_t state;
    static bool seeded;
    if (!seeded) {
        const char *seed = getenv("CLUTCH_TEST_SEED");
        state = seed ? strtoull(seed, NULL, 10) : 1;
        seeded = true;
    }
    /* The high half of a linear congruential generator, with Knuth's constants. */
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

size_t test_random_in(size_t low, size_t high)
{
    return low + test_random() % (high - low + 1);
}

void *test_random_bytes(size_t size)
{
    uint8_t *bytes = test_alloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(test_random() >> 24);
    return bytes;
}
