/* Fuzzes the command's reader of .npy files. */
#include "fuzz.h"

#include "npy.h"

#include <unistd.h>

bool fuzz_read(char *data, size_t size)
{
    enum { LIMIT = 1 << 16 };
    static FILE *file;
    if (!file)
        file = tmpfile();
    REQUIRE(file && !ftruncate(fileno(file), (off_t)size) &&
            pwrite(fileno(file), data, size, 0) == (ssize_t)size);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    host_array array;
    bool accepted = npy_read(path, LIMIT, &array) == DONE;
    if (accepted)
        REQUIRE(array.size < size && array.rank <= MAX_RANK);
    free(array.data);
    return accepted;
}
