// Rounds of the suite "launch" through Boost.Compute and cl::KernelFunctor, on the suite's own handles.
#include "../launch.h"

#include <CL/opencl.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/platform.hpp>

#include <algorithm>
#include <array>
#include <iostream>

namespace compute = boost::compute;

template <typename Buffer> static std::array<Buffer, LAUNCH_BUFFERS> wrap(const launch_arguments &set)
{
    return {Buffer(set.handles[0], true), Buffer(set.handles[1], true), Buffer(set.handles[2], true)};
}

static void boost_round(const launch_handles &work)
{
    compute::command_queue queue(work.queue, true);
    compute::kernel kernel(work.kernel, true);
    const std::array buffers{wrap<compute::buffer>(work.sets[0]), wrap<compute::buffer>(work.sets[1])};
    for (size_t i = 0; i < LAUNCHES; i++) {
        const launch_arguments &set = work.sets[i & 1];
        const auto &[out, a, b] = buffers[i & 1];
        kernel.set_args(out, a, b, set.count, set.scale, set.bias);
        queue.enqueue_1d_range_kernel(kernel, 0, LAUNCH_ITEMS, 0);
    }
    queue.finish();
}

static void functor_round(const launch_handles &work)
{
    using memory = const cl::Buffer &;
    cl::CommandQueue queue(work.queue, true);
    cl::KernelFunctor<memory, memory, memory, cl_int, float, float> blend(cl::Kernel(work.kernel, true));
    const cl::EnqueueArgs range(queue, cl::NDRange(LAUNCH_ITEMS));
    const std::array buffers{wrap<cl::Buffer>(work.sets[0]), wrap<cl::Buffer>(work.sets[1])};
    for (size_t i = 0; i < LAUNCHES; i++) {
        const launch_arguments &set = work.sets[i & 1];
        const auto &[out, a, b] = buffers[i & 1];
        blend(range, out, a, b, set.count, set.scale, set.bias);
    }
    queue.finish();
}

template <void (*round)(const launch_handles &)> static bool guarded(void *handles)
{
    try {
        round(*static_cast<const launch_handles *>(handles));
        return true;
    } catch (const std::exception &error) {
        std::cerr << "clutch-bench: a peer failed: " << error.what() << '\n';
        return false;
    }
}

static bool sees(cl_device_id device)
{
    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
        return std::any_of(platforms.begin(), platforms.end(), [device](const cl::Platform &platform) {
            const std::vector<compute::device> devices = compute::platform(platform()).devices();
            return std::any_of(devices.begin(), devices.end(),
                               [device](const compute::device &other) { return other.id() == device; });
        });
    } catch (const std::exception &) {
        return false;
    }
}

extern "C" __attribute__((visibility("default")))
const launch_peers bench_launch_peers = {sees, {guarded<boost_round>, guarded<functor_round>}};
