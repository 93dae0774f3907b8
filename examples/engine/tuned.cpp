/* Step 3: the layers run with the work-groups that Clutch's tuner has found. */
#include "port.hpp"

#include <cstdio>

void Tuned::tune(Step &step)
{
    clutch_tune_problem problem{};
    problem.kernel = step.kernel;
    problem.global = clutch_1d(step.layer.outputs);
    problem.checks_bounds = true;

    clutch_tune_settings best;
    check(clutch_tune_lookup(gpu, &problem, &best, nullptr));
    if (!best.finished) {
        check(clutch_tune(queue, &problem, nullptr, 0, nullptr, &best));
        searches++;
    }
    step.launch = clutch_tune_launch(&best);
}

void Tuned::forward()
{
    for (Step &step : steps) {
        if (!tuned)
            tune(step); /* The layers before it have run, so its input is real. */
        check(clutch::run(queue, step.kernel, step.launch));
    }
    tuned = true;
}

void Tuned::report() const
{
    Planned::report();
    std::printf("tuner: %zu searches\ngroups:", searches);
    for (const Step &step : steps)
        std::printf(" %s", step.launch.local.dimensions ? std::to_string(step.launch.local.size[0]).c_str()
                                                        : "default");
    std::printf("\n");
}
