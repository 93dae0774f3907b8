/* Step 3: Clutch launches the layers, with the work-groups that its tuner has found. */
#include "port.hpp"

#include <cstdio>

clutch::buffer Tuned::wrap(const Shared<cl_mem> &memory)
{
    clutch::buffer buffer;
    check(clutch_buffer_wrap(gpu, memory.get(), buffer.out()));
    return buffer;
}

std::vector<Tuned::Step> Tuned::make_steps()
{
    std::vector<Step> made;
    for (size_t i = 0; i < model.size(); i++)
        made.push_back({model[i], wrap(weights[i]), {}, {}});
    return made;
}

void Tuned::walk(const std::function<void(Step &step, clutch_buffer *in, clutch_buffer *out)> &visit)
{
    clutch::buffer in = first;
    for (Step &step : steps) {
        clutch::buffer out = &step == &steps.back() ? last : from_pool(step.layer.outputs * sizeof(float));
        visit(step, in, out);
        in = out;
    }
}

void Tuned::tune(Step &step, clutch_buffer *in, clutch_buffer *out)
{
    const clutch_program_desc program = program_of(step.layer);
    clutch_tune_problem problem{};
    problem.program = &program;
    problem.kernel_name = step.layer.kernel;
    problem.global = clutch_1d(step.layer.outputs);
    problem.checks_bounds = true;

    clutch_tune_settings best;
    check(clutch_tune_lookup(gpu, &problem, &best, nullptr));
    if (!best.finished) {
        const auto args = clutch::args(in, step.weights, out);
        check(clutch_tune(clutch_context_queue(gpu), &problem, args.data(), args.size(), nullptr, nullptr));
        searches++;
    }
    check(clutch_tune_lookup(gpu, &problem, &best, step.kernel.out()));
    step.launch = clutch_tune_launch(&best);
}

void Tuned::forward()
{
    walk([this](Step &step, clutch_buffer *in, clutch_buffer *out) {
        if (!step.kernel)
            tune(step, in, out);
        check(clutch::run(clutch_context_queue(gpu), step.kernel, step.launch, in, step.weights, out));
    });
}

/* Clutch does not see the engine's raw waits, so this one brings a trace up to date. */
Tuned::~Tuned()
{
    clutch_queue_finish(clutch_context_queue(gpu));
}

void Tuned::report() const
{
    Pooled::report();
    std::printf("tuner: %zu searches\ngroups:", searches);
    for (const Step &step : steps)
        std::printf(" %s", step.launch.local.dimensions ? std::to_string(step.launch.local.size[0]).c_str()
                                                        : "default");
    std::printf("\n");
}
