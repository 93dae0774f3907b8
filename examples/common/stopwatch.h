/* Wall-clock time, for the figures that the examples print. */
#ifndef EXAMPLES_STOPWATCH_H
#define EXAMPLES_STOPWATCH_H

#include <time.h>

typedef struct timespec stopwatch;

static inline stopwatch stopwatch_start(void)
{
    stopwatch now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return now;
}

/* Returns the milliseconds since the start or the last lap. */
static inline double stopwatch_lap(stopwatch *watch)
{
    const stopwatch before = *watch;
    *watch = stopwatch_start();
    return (double)(watch->tv_sec - before.tv_sec) * 1e3 + (double)(watch->tv_nsec - before.tv_nsec) / 1e6;
}

#endif
