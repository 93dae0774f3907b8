/* Learns the default's output, and holds candidates to it. */
#ifndef CLUTCH_TUNE_CHECKER_H
#define CLUTCH_TUNE_CHECKER_H

#include "tune/compare.h"
#include "tune/runner.h"

#include <clutch/tune.h>

typedef struct clutch__checker {
    clutch__runner *runner;
    clutch__reference_output *outputs; /* One for each of the runner's copies. */
    size_t count;
    char *scratch; /* As large as the largest. */
    /* Some memory may hold its answer from the start, so a candidate that skipped work could pass. */
    bool is_blind;
} clutch__checker;

/* Runs the default, and gives the runner its `starts`. Close it either way, before the runner. */
clutch_status clutch__checker_open(clutch__checker *checker, clutch__runner *runner, clutch_queue *callers,
                                   clutch_kernel *kernel, const clutch_launch *launch,
                                   const clutch_tune_desc *desc);
void clutch__checker_close(clutch__checker *checker);

/* Runs a candidate once. `differs` tells a wrong output from any other failure. */
clutch_status clutch__checker_verify(clutch__checker *checker, clutch_kernel *kernel,
                                     const clutch_launch *launch, bool *differs);

#endif
