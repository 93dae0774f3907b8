/* Global sizes, work-groups, offsets and the events of a launch. */
#include "support/test.h"

#include <string.h>

/* `visit` counts the visits to each cell of a cube, and both kernels report the sizes that they ran with. */
static const char source[] =
    "void report(global int *sizes) {\n"
    "    for (int axis = 0; axis < 3; axis++)\n"
    "        if (get_global_id(axis) != get_global_offset(axis)) return;\n"
    "    sizes[0] = get_work_dim();\n"
    "    for (int axis = 0; axis < 3; axis++) {\n"
    "        sizes[1 + axis] = get_global_size(axis);\n"
    "        sizes[4 + axis] = get_local_size(axis);\n"
    "    }\n"
    "}\n"
    "kernel void visit(global int *cells, global int *sizes) {\n"
    "    cells[(get_global_id(2) * 16 + get_global_id(1)) * 16 + get_global_id(0)] += 1;\n"
    "    report(sizes);\n"
    "}\n"
    "kernel __attribute__((reqd_work_group_size(4, 2, 1)))\n"
    "void tiled(global int *cells, global int *sizes) { report(sizes); }\n";

enum { SIDE = 16, CELLS = SIDE * SIDE * SIDE };

typedef struct sizes {
    int32_t dimensions;
    int32_t global[3];
    int32_t local[3];
} sizes;

typedef struct result {
    clutch_status status;
    const char *error;
    const int32_t *cells;
    const sizes *seen;
} result;

static result run(clutch_kernel *kernel, const clutch_launch *launch)
{
    static const int32_t zeros[CELLS];
    clutch_buffer *cells = test_buffer(sizeof zeros, zeros);
    clutch_buffer *seen = test_buffer(sizeof(sizes), zeros);
    result outcome = {.status = clutch_run(test_queue(), kernel, CLUTCH_ARGS(cells, seen), launch)};
    outcome.error = test_format("%s", outcome.status ? clutch_last_error() : "");
    outcome.cells = test_contents(cells);
    outcome.seen = test_contents(seen);
    return outcome;
}

/* Checks that each cell of `expected`, from the launch's offset on, is visited once, and no other at all. */
static const sizes *check_visits(clutch_kernel *kernel, const clutch_launch *launch, clutch_range expected)
{
    result outcome = run(kernel, launch);
    assert_string_equal(outcome.error, "");
    for (size_t cell = 0; cell < CELLS; cell++) {
        const size_t at[] = {cell % SIDE, cell / SIDE % SIDE, cell / SIDE / SIDE};
        bool inside = true;
        for (size_t axis = 0; axis < 3; axis++)
            inside = inside && at[axis] - launch->offset[axis] < expected.size[axis];
        assert_int_equal(outcome.cells[cell], inside);
    }
    return outcome.seen;
}

static const char *refusal(const char *name, const clutch_launch *launch)
{
    result outcome = run(test_kernel(source, name), launch);
    assert_int_equal(outcome.status, CLUTCH_INVALID);
    assert_int_equal(outcome.seen->dimensions, 0);
    assert_contains(outcome.error, name);
    return outcome.error;
}

TEST(each_item_runs_once_in_each_number_of_dimensions)
{
    const clutch_launch launches[] = {
        {.global = clutch_1d(13)},
        {.global = clutch_2d(7, 5), .offset = {3, 9}},
        {.global = clutch_3d(4, 6, 2), .local = clutch_3d(2, 3, 1), .offset = {1, 2, 3}},
    };
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        const sizes *seen = check_visits(test_kernel(source, "visit"), &launches[i], launches[i].global);
        assert_int_equal(seen->dimensions, i + 1);
        for (size_t axis = 0; axis < launches[i].local.dimensions; axis++)
            assert_int_equal(seen->local[axis], launches[i].local.size[axis]);
    }
}

TEST(sizes_past_a_ranges_dimensions_are_ignored)
{
    check_visits(test_kernel(source, "visit"), &(clutch_launch){.global = {1, {13}}, .local = {1, {13}}},
                 clutch_1d(13));
}

TEST(the_global_size_is_rounded_up_only_for_a_kernel_that_checks_bounds)
{
    clutch_launch launch = {.global = clutch_2d(13, 3), .local = clutch_2d(7, 2)};
    const char *error = refusal("visit", &launch);
    assert_contains(error, "13");
    assert_contains(error, "7");
    launch.checks_bounds = true;
    check_visits(test_kernel(source, "visit"), &launch, clutch_2d(14, 4));
}

TEST(non_uniform_groups_run_each_item_once_or_are_unsupported)
{
    const clutch_program_desc desc = {.source = source, .flags = CLUTCH_BUILD_NON_UNIFORM};
    if (!(test_device()->features & CLUTCH_FEATURE_NON_UNIFORM_GROUPS)) {
        clutch_program *program = NULL;
        assert_fails(clutch_program_create(test_context(), &desc, &program), CLUTCH_UNSUPPORTED, "uniform");
        return;
    }
    for (int start = 0; start < 2; start++) {
        clutch_program *program = test_program(test_context(), &desc);
        assert_true(clutch_program_get_info(program)->non_uniform);
        assert_int_equal(clutch_program_get_info(program)->origin,
                         start ? CLUTCH_PROGRAM_CACHED : CLUTCH_PROGRAM_COMPILED);
        clutch_launch launch = {.global = clutch_2d(13, 3), .local = clutch_2d(4, 2)};
        assert_int_equal(
            check_visits(test_kernel_of(test_context(), program, "visit"), &launch, launch.global)->local[0],
            4);
        assert_ok(clutch_context_drop_program(test_context(), program));
    }
}

TEST(a_required_group_size_is_the_default_and_the_only_one)
{
    result outcome =
        run(test_kernel(source, "tiled"), &(clutch_launch){.global = clutch_2d(7, 3), .checks_bounds = true});
    assert_string_equal(outcome.error, "");
    assert_memory_equal(outcome.seen, (&(sizes){2, {8, 4, 1}, {4, 2, 1}}), sizeof(sizes));
    assert_contains(refusal("tiled", &(clutch_launch){.global = clutch_2d(9, 9), .local = clutch_2d(3, 3)}),
                    "4");
    assert_contains(refusal("tiled", &(clutch_launch){.global = clutch_2d(7, 2)}), "7");
    refusal("tiled", &(clutch_launch){.global = clutch_1d(8)});
}

TEST(a_group_past_the_limit_is_refused_with_both_numbers)
{
    size_t limit = clutch_kernel_get_info(test_kernel(source, "visit"))->max_group_size;
    if (test_driver_is("nvidia"))
        limit = test_device()->max_group_size;
    const clutch_range groups[] = {clutch_1d(limit + 1), clutch_2d(limit / 2 + 1, 2)};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const char *error = refusal("visit", &(clutch_launch){.global = groups[i], .local = groups[i]});
        assert_contains(error, test_format("%zu", limit));
        assert_contains(error, test_format("%zu", groups[i].size[0]));
    }
}

/* NVIDIA reports 256 as the limit of these kernels. */
TEST(a_light_kernel_runs_in_groups_as_large_as_the_devices)
{
    size_t size = test_device()->max_group_size < 1024 ? test_device()->max_group_size : 1024;
    const char *attributes[] = {"", test_format("__attribute__((reqd_work_group_size(%zu, 1, 1)))", size)};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        clutch_kernel *kernel = test_kernel(test_format("kernel %s void last(global int *out) {\n"
                                                        "    if (get_local_id(0) == get_local_size(0) - 1) "
                                                        "out[get_group_id(0)] = get_global_id(0);\n}",
                                                        attributes[i]),
                                            "last");
        if (clutch_kernel_get_info(kernel)->max_group_size < size && !test_driver_is("nvidia"))
            test_skip("this driver allows the kernel less than the device");
        clutch_buffer *out = test_buffer(2 * sizeof(int32_t), NULL);
        assert_ok(clutch_run(test_queue(), kernel, CLUTCH_ARGS(out),
                             &(clutch_launch){.global = clutch_1d(2 * size), .local = clutch_1d(size)}));
        assert_int_equal(((const int32_t *)test_contents(out))[1], 2 * size - 1);
    }
}

TEST(malformed_and_overflowing_ranges_are_refused)
{
    const size_t root = (size_t)1 << (4 * sizeof(size_t));
    const clutch_launch launches[] = {
        {.label = "no global size"},
        {.global = {4, {1, 1, 1}}},
        {.global = clutch_2d(4, 4), .local = clutch_1d(4)},
        {.global = clutch_1d(4), .local = clutch_2d(4, 1)},
        {.global = clutch_1d(4), .local = clutch_1d(0)},
        {.global = clutch_2d(root, root), .local = clutch_2d(root, root)},
        {.global = clutch_1d(4), .offset = {SIZE_MAX - 1}},
        {.global = clutch_1d(SIZE_MAX), .local = clutch_1d(4), .checks_bounds = true},
        {.global = clutch_2d(root, root)},
    };
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        print_message("launch %zu\n", i);
        refusal("visit", &launches[i]);
    }
    refusal("visit", NULL);
}

TEST(an_empty_range_runs_nothing)
{
    const clutch_launch launches[] = {
        {.global = clutch_1d(0)},
        {.global = clutch_3d(4, 0, 4)},
        {.global = clutch_2d(4, 0), .local = clutch_2d(2, 2), .checks_bounds = true},
    };
    for (size_t i = 0; i < COUNT_OF(launches); i++)
        check_visits(test_kernel(source, "visit"), &launches[i], clutch_1d(0));
}

/* The launch's event must not come before the write that it waits for, the last of a long list. */
static void check_waiting(size_t items)
{
    static const int32_t forty = 40;
    clutch_kernel *kernel = test_kernel(source, "visit");
    clutch_buffer *cell = test_buffer(4, &(int32_t){0});
    clutch_buffer *seen = test_buffer(sizeof(sizes), NULL);
    clutch_queue *writer = test_new_queue();
    clutch_queue *runner = test_new_queue();
    clutch_event *events[20];
    for (size_t i = 0; i < COUNT_OF(events) - 1; i++)
        events[i] = test_user_event();
    clutch_buffer_transfer how = {.wait = events, .wait_count = 1, .event = test_event_slot()};
    assert_ok(clutch_buffer_write(writer, cell, &forty, sizeof forty, &how));
    events[COUNT_OF(events) - 1] = *how.event;

    clutch_launch launch = {.global = clutch_1d(items),
                            .wait = events,
                            .wait_count = COUNT_OF(events),
                            .event = test_event_slot()};
    assert_ok(clutch_run(runner, kernel, CLUTCH_ARGS(cell, seen), &launch));
    for (size_t i = COUNT_OF(events) - 1; i > 0; i--) {
        test_sleep_ms(1);
        assert_ok(clutch_event_signal(events[i - 1]));
    }
    assert_ok(clutch_event_wait(*launch.event));
    assert_int_equal(*(int32_t *)test_contents(cell), 40 + items);
}

TEST(a_launch_waits_for_its_list_and_gives_an_event)
{
    check_waiting(1);
}

TEST(an_empty_launch_still_waits_and_gives_an_event)
{
    check_waiting(0);
}

TEST(a_refused_launch_gives_no_event)
{
    clutch_event *event = test_user_event();
    refusal("visit", &(clutch_launch){.event = &event});
    assert_null(event);
}
