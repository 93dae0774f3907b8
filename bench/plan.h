/* The planner's part of the suite "memory". */
#ifndef BENCH_PLAN_H
#define BENCH_PLAN_H

#include "bench.h"

/* Needs no device. If a plan fails, the error is printed and its figures are absent. */
void bench_plan(bench_session *session);

#endif
