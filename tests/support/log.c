/* A log callback that keeps what it is told. */
#include "support/test.h"

#include <stdio.h>
#include <string.h>

static char logged[1 << 18];

void test_log(void *user, clutch_log_level level, const char *message)
{
    static const char *const names[] = {"default", "off", "warn", "info", "debug"};
    (void)user;
    test_os_lock();
    size_t used = strlen(logged);
    snprintf(logged + used, sizeof logged - used, "%s: %s\n", names[level], message);
    test_os_unlock();
}

const char *test_logged(void)
{
    test_os_lock();
    const char *copy = test_format("%s", logged);
    test_os_unlock();
    return copy;
}
