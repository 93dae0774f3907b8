/* Runs a fuzz target on seeded mutations of its samples. */
#include "fuzz.h"
#include "support/test.h"

#include <string.h>

enum { ROUNDS = 3000, CAPACITY = 8192 };

static size_t mutate(char *data, size_t size)
{
    size_t at = test_random_in(0, size - 1);
    size_t length = test_random_in(1, size - at < 16 ? size - at : 16);
    switch (test_random_in(0, 5)) {
    case 0:
        memset(data + at, test_random() % 2 ? 0xFF : 0, length);
        return size;
    case 1:
        memmove(data + at, data + at + length, size - at - length);
        return size - length;
    case 2:
        memmove(data + at + length, data + at, size - at);
        return size + length;
    case 3:
        memmove(data + test_random_in(0, size - length), data + at, length);
        return size;
    case 4:
        return test_random() % 4 ? size : at;
    default:
        data[at] = (char)test_random();
        return size;
    }
}

/* A block of the exact size lets a sanitizer see a read past the end. */
static bool read_copy(const char *data, size_t size)
{
    char *copy = malloc(size ? size : 1);
    bool accepted = copy && fuzz_read(memcpy(copy, data, size), size);
    free(copy);
    return accepted;
}

TEST(mutated_samples_are_read_or_refused)
{
    const char *paths[16];
    size_t count = test_list_files(SEEDS, paths, COUNT_OF(paths));
    assert_in_range(count, 1, COUNT_OF(paths));
    size_t accepted = 0;
    for (size_t i = 0; i < count; i++) {
        size_t seed_size = 0;
        const char *seed = test_read_file(paths[i], &seed_size);
        assert_in_range(seed_size, 1, CAPACITY / 2);
        for (size_t round = 0; round < ROUNDS / count; round++) {
            char data[CAPACITY];
            size_t size = seed_size;
            memcpy(data, seed, size);
            for (size_t changes = test_random_in(1, 4); changes && size; changes--)
                size = mutate(data, size);
            accepted += read_copy(data, size);
        }
    }
    assert_in_range(accepted, ROUNDS / 100, ROUNDS - ROUNDS / 100);
}
