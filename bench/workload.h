/* The kernel and buffers that launches and replays are timed on. A round is LAUNCHES and one wait. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "bench.h"
#include "launch.h"

typedef struct workload {
    const clutch__api *cl;
    clutch_queue *queue;
    clutch_kernel *kernel;
    clutch_buffer *buffers[2][LAUNCH_BUFFERS];
    launch_handles bare; /* With a kernel of its own: taking the library's changes how it is launched. */
    size_t alternate;    /* 1 to change sets at each launch, 0 to keep the first. */
    bool computes;       /* False on a driver that runs no kernels, as the do-nothing fake. */
} workload;

/* The arguments of one set, for clutch_run or clutch_record_run. */
#define WORKLOAD_ARGS(work, set)                                                           \
    CLUTCH_ARGS((work)->buffers[set][0], (work)->buffers[set][1], (work)->buffers[set][2], \
                (work)->bare.sets[set].count, (work)->bare.sets[set].scale, (work)->bare.sets[set].bias)

extern const char workload_source[];

/* Close it even after a failure. */
bool workload_open(bench_session *session, workload *work);
void workload_close(workload *work);

/* Checks a side's results, and then times it in turn with bare OpenCL for about `seconds`. The times are of
 * one launch. */
bool workload_compare(workload *work, bench_contender side, double seconds, bench_comparison *result);

/* Reports NAME_us, NAME_bare_us and NAME_vs_bare. */
void workload_report(bench_session *session, const char *name, bench_comparison result);
void workload_absent(bench_session *session, const char *name, const char *reason);

/* The suite's part on replays: replay.c. */
bool bench_replay(bench_session *session, workload *work);

#endif
