/* Keeps the library's threads out of the driver while the process exits. */
#include "base/background.h"

#include "base/os_process.h"

#include <stdlib.h>

static atomic_bool exiting;
static atomic_uint busy;
static atomic_uint registrations;
static _Thread_local unsigned own_steps; /* A callback may call exit. */

static void wait_for_threads(void)
{
    enum { PAUSE = 1000000, MOST_PAUSES = 30000 };
    atomic_store(&exiting, true);
#ifndef _WIN32 /* Windows has ended every other thread by now. */
    for (int i = 0; i < MOST_PAUSES && !clutch__forked() && atomic_load(&busy) > own_steps; i++)
        clutch__os_sleep(PAUSE);
#endif
}

static void wait_early(void *unused)
{
    (void)unused;
    wait_for_threads();
}

/* Only the main thread can get ahead of every handler. Any other gets ahead of those added so far. */
void clutch__watch_exit(void)
{
    static atomic_bool ahead_of_all;
    if (!atomic_load(&ahead_of_all) && clutch__os_before_exit(wait_early))
        atomic_store(&ahead_of_all, true);
    (void)atexit(wait_for_threads);
}

bool clutch__exiting(void)
{
    return atomic_load(&exiting);
}

bool clutch__background_enter(void)
{
    /* Handlers run latest first, and a driver adds its own as it first needs each of its parts. So ours is
     * added a few times over. */
    enum { MOST_REGISTRATIONS = 4 };
    own_steps++;
    atomic_fetch_add(&busy, 1);
    if (atomic_load(&exiting)) {
        clutch__background_leave();
        return false;
    }
    if (atomic_load(&registrations) < MOST_REGISTRATIONS) {
        atomic_fetch_add(&registrations, 1);
        (void)atexit(wait_for_threads);
    }
    return true;
}

void clutch__background_leave(void)
{
    own_steps--;
    atomic_fetch_sub(&busy, 1);
}
