/* Makes rigs, and records or runs their kernel. */
#include "rig.h"

static const char source[] = "kernel void blend(global int *x, int add, int3 lanes)\n"
                             "{\n"
                             "    size_t i = get_global_id(0);\n"
                             "    x[i] = 3 * x[i] + add + 10 * lanes.x + 100 * lanes.z;\n"
                             "}\n";

static void release(void *bench)
{
    clutch_recording_release(((rig *)bench)->recording);
}

rig *rig_new(clutch_replay_route wanted)
{
    const char *extension =
        wanted == CLUTCH_REPLAY_BY_KHRONOS ? "cl_khr_command_buffer" : "cl_qcom_recordable_queues";
    rig *bench = test_alloc(sizeof *bench);
    bench->kernel = test_kernel(source, "blend");
    bench->route = clutch_device_has_extension(clutch_context_device(test_context()), extension)
                       ? wanted
                       : CLUTCH_REPLAY_BY_LIST;
    assert_ok(clutch_recording_create(
        test_context(), &(clutch_recording_desc){.route = wanted, .label = "frame"}, &bench->recording));
    test_defer(release, bench);
    return bench;
}

static clutch_launch sizes_of(mix launch)
{
    return (clutch_launch){.global = clutch_1d(launch.count ? launch.count : ITEMS),
                           .local = launch.group ? clutch_1d(launch.group) : (clutch_range){0},
                           .offset = {launch.offset}};
}

#define ARGS_OF(launch) \
    CLUTCH_ARGS((launch).buffer, (launch).add, clutch_arg_vector(CLUTCH_I32, 3, (launch).lanes))

void rig_record(const rig *bench, size_t step, mix launch)
{
    clutch_launch sizes = sizes_of(launch);
    assert_ok(clutch_record_run(bench->recording, step, bench->kernel, ARGS_OF(launch), &sizes));
}

void rig_run(const rig *bench, mix launch)
{
    clutch_launch sizes = sizes_of(launch);
    assert_ok(clutch_run(test_queue(), bench->kernel, ARGS_OF(launch), &sizes));
}

void rig_replay(const rig *bench)
{
    assert_ok(clutch_replay(test_queue(), bench->recording, NULL, 0, NULL));
    assert_int_equal(clutch_recording_route(bench->recording), bench->route);
}
