/* On a real driver, an import's route tells the truth about who sees whose writes. */
#include "interop/owned.h"

#include <string.h>

/* The host reads and writes its memory directly, since a map would hide a driver's private copy. */
static clutch_import_route check_claim(size_t offset, size_t size)
{
    unsigned char *host = owned_pages(2) + offset;
    memset(host, 10, size);
    clutch_kernel *kernel =
        test_kernel("kernel void add(global uchar *x) { x[get_global_id(0)] += 1; }", "add");
    clutch_import_route route = CLUTCH_IMPORT_BY_COPY;
    clutch_buffer *buffer = owned_import(&(clutch_import_desc){.host = host, .size = size}, &route);
    bool shared = route != CLUTCH_IMPORT_BY_COPY;
    for (int frame = 1; frame <= 2; frame++) {
        memset(host, 50 * frame, size);
        assert_ok(clutch_run(test_queue(), kernel, CLUTCH_ARGS(buffer),
                             &(clutch_launch){.global = clutch_1d(size)}));
        assert_ok(clutch_queue_finish(test_queue()));
        for (size_t i = 0; i < size; i++)
            assert_int_equal(host[i], 50 * frame + shared);
    }
    const unsigned char *seen = test_contents(buffer);
    for (size_t i = 0; i < size; i++)
        assert_int_equal(seen[i], shared ? 101 : 12);
    print_message("%s: %zu bytes at offset %zu are %s\n", test_device()->name, size, offset,
                  shared ? "shared" : "copied");
    return route;
}

TEST(the_route_says_whether_writes_are_shared)
{
    check_claim(0, PAGE);
    check_claim(0, 1001);
    check_claim(128, 1024);
    check_claim(1, 1001);
}

TEST(a_cpu_driver_shares_a_page)
{
    const char *driver = clutch_device_get_identity(clutch_context_device(test_context()))->driver;
    if (test_device()->kind != CLUTCH_DEVICE_CPU ||
        (strcmp(driver, "pocl") != 0 && strcmp(driver, "intel") != 0))
        test_skip("%s is not known to share host memory", driver);
    assert_int_equal(check_claim(0, PAGE), CLUTCH_IMPORT_BY_HOST_POINTER);
}
