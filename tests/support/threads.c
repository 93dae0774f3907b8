/* Threads whose failures reach the case's own thread, since cmocka's assertions work on no other. */
#include "support/test.h"

#include <stdio.h>

typedef struct team {
    test_thread_fn work;
    void *user;
    char failure[1024];
} team;

static void run_member(size_t index, void *user)
{
    team *all = user;
    const char *failure = all->work(index, all->user);
    if (!failure)
        return;
    test_os_lock();
    snprintf(all->failure, sizeof all->failure, "thread %zu: %s", index, failure);
    test_os_unlock();
}

void test_run_threads(size_t count, test_thread_fn work, void *user)
{
    team all = {.work = work, .user = user};
    test_os_run_threads(count, run_member, &all);
    if (all.failure[0])
        test_fail("%s", all.failure);
}
