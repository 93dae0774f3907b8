/* What replays compute, by the list and by each native route that the driver has. */
#include "rig.h"

/* Opens the driver, and gives a rig for each of its routes in turn. */
static rig *next_rig(const rig *last)
{
#ifdef ON_ADRENO
    if (!last)
        assert_true(fake_use(FAKE_LIBRARY, "adreno-750")->set("mode=pass-through"));
#endif
    for (unsigned route = last ? last->route + 1 : CLUTCH_REPLAY_BY_LIST; route <= CLUTCH_REPLAY_BY_QUALCOMM;
         route++) {
        rig *bench = rig_new((clutch_replay_route)route);
        if (bench->route == route) {
            print_message("route %u on %s\n", route, test_device()->name);
            return bench;
        }
    }
    return NULL;
}

#define FOR_EACH_ROUTE for (rig *bench = next_rig(NULL); bench; bench = next_rig(bench))

static const int32_t nothing[ITEMS];

static clutch_buffer *zeros(void)
{
    return test_buffer(BYTES, nothing);
}

static void assert_all(clutch_buffer *buffer, int32_t value)
{
    const int32_t *found = test_contents(buffer);
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(found[i], value);
}

static void assert_same(clutch_buffer *buffer, clutch_buffer *expected)
{
    assert_memory_equal(test_contents(buffer), test_contents(expected),
                        clutch_buffer_get_info(expected)->size);
}

static void release_buffer(void *buffer)
{
    clutch_buffer_release(buffer);
}

static void release_queue(void *queue)
{
    clutch_queue_release(queue);
}

/* Zero, then 1, then 5. */
static clutch_buffer *record_two(const rig *bench)
{
    clutch_buffer *buffer = zeros();
    rig_record(bench, CLUTCH_APPEND, (mix){.buffer = buffer, .add = 1});
    rig_record(bench, CLUTCH_APPEND, (mix){.buffer = buffer, .add = 2});
    return buffer;
}

/* Holds back the default queue's later work. */
static clutch_event *close_gate(void)
{
    clutch_event *gate = test_user_event();
    assert_ok(clutch_queue_barrier(test_queue(), &gate, 1, NULL));
    return gate;
}

TEST(recording_runs_nothing_and_each_replay_runs_all_in_order)
{
    FOR_EACH_ROUTE
    {
        clutch_buffer *buffer = record_two(bench);
        assert_int_equal(clutch_recording_length(bench->recording), 2);
        assert_all(buffer, 0);
        rig_replay(bench);
        assert_all(buffer, 5);
        rig_record(bench, CLUTCH_APPEND, (mix){.buffer = buffer, .add = 4});
        rig_replay(bench);
        assert_all(buffer, 154);
    }
}

TEST(copies_and_fills_keep_their_place_among_launches)
{
    FOR_EACH_ROUTE
    {
        clutch_buffer *first = zeros();
        clutch_buffer *second = zeros();
        for (int32_t round = 0; round < 3; round++) {
            int32_t pattern = round;
            assert_ok(clutch_record_buffer_fill(bench->recording, round ? 0 : CLUTCH_APPEND, first, &pattern,
                                                sizeof pattern, BYTES, NULL));
            pattern = -1;
            if (!round) {
                rig_record(bench, CLUTCH_APPEND, (mix){.buffer = first, .add = 1});
                assert_ok(
                    clutch_record_buffer_copy(bench->recording, CLUTCH_APPEND, second, first, BYTES, NULL));
                rig_record(bench, CLUTCH_APPEND, (mix){.buffer = second, .add = 2});
            }
            rig_replay(bench);
            assert_all(second, 9 * round + 5);
        }
        assert_ok(clutch_record_buffer_copy(bench->recording, 3, second, first, BYTES, NULL));
        rig_replay(bench);
        assert_all(second, 7);
    }
}

TEST(images_are_filled_and_copied)
{
    const int32_t pixel[4] = {1, 2, 3, 4};
    const clutch_image_desc desc = {.width = 1, .height = 1, .type = CLUTCH_I32};
    FOR_EACH_ROUTE
    {
        test_require(CLUTCH_FEATURE_IMAGES);
        clutch_image *first = test_image(&desc);
        clutch_image *second = test_image(&desc);
        int32_t found[4] = {0};
        assert_ok(clutch_record_image_fill(bench->recording, CLUTCH_APPEND, first, pixel, NULL));
        record_two(bench);
        assert_ok(clutch_record_image_copy(bench->recording, CLUTCH_APPEND, second, first, NULL));
        rig_replay(bench);
        assert_ok(clutch_image_read(test_queue(), second, found, NULL));
        assert_memory_equal(found, pixel, sizeof pixel);
    }
}

/* Changes one thing of one step at a time, and makes the same launches plainly on `twins`. */
static void change_and_compare(const rig *bench, clutch_buffer *const buffers[2], bool pending)
{
    static const struct {
        size_t step;
        size_t buffer;
        mix launch;
    } changes[] = {
        {1, 0, {.add = 7}},
        {1, 1, {.add = 7}},
        {0, 0, {.lanes = {1, 2, 3}}},
        {0, 0, {.count = 16}},
        {0, 0, {.count = 16, .offset = 8}},
        {1, 0, {.add = 2, .group = 8}},
        {1, 1, {.add = 2, .count = 16, .group = 8}},
        {0, 1, {.add = 1}},
    };
    clutch_buffer *twins[] = {zeros(), zeros()};
    mix plain[] = {{.buffer = twins[0]}, {.buffer = twins[0]}};
    rig_record(bench, CLUTCH_APPEND, (mix){.buffer = buffers[0]});
    rig_record(bench, CLUTCH_APPEND, (mix){.buffer = buffers[0]});
    clutch_event *gate = pending ? close_gate() : NULL;
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        mix launch = plain[changes[i].step] = changes[i].launch;
        plain[changes[i].step].buffer = twins[changes[i].buffer];
        launch.buffer = buffers[changes[i].buffer];
        rig_record(bench, changes[i].step, launch);
        rig_replay(bench);
        rig_run(bench, plain[0]);
        rig_run(bench, plain[1]);
        if (!pending)
            assert_same(launch.buffer, plain[changes[i].step].buffer);
    }
    if (gate)
        assert_ok(clutch_event_signal(gate));
    assert_same(buffers[0], twins[0]);
    assert_same(buffers[1], twins[1]);
}

TEST(changed_steps_give_what_plain_calls_give)
{
    FOR_EACH_ROUTE
    {
        change_and_compare(bench, (clutch_buffer *[]){zeros(), zeros()}, false);
    }
}

TEST(a_change_does_not_disturb_pending_replays)
{
    FOR_EACH_ROUTE
    {
        change_and_compare(bench, (clutch_buffer *[]){zeros(), zeros()}, true);
    }
}

static clutch_buffer *view_of_zeros(clutch_svm svm)
{
    enum { OFFSET = 4096 };
    clutch_buffer *whole = NULL;
    clutch_buffer *view = NULL;
    clutch_buffer_desc desc = {.size = OFFSET + BYTES, .data = test_alloc(OFFSET + BYTES), .svm = svm};
    assert_ok(clutch_buffer_create(test_context(), &desc, &whole));
    test_defer(release_buffer, whole);
    assert_ok(clutch_buffer_view(whole, OFFSET, BYTES, &view));
    test_defer(release_buffer, view);
    return view;
}

TEST(a_view_can_be_swapped_in)
{
    FOR_EACH_ROUTE
    {
        change_and_compare(bench, (clutch_buffer *[]){zeros(), view_of_zeros(CLUTCH_SVM_NONE)}, true);
    }
}

TEST(svm_and_its_views_can_be_swapped_in)
{
    FOR_EACH_ROUTE
    {
        test_require(CLUTCH_FEATURE_SVM_COARSE);
        clutch_buffer *svm = NULL;
        clutch_buffer_desc desc = {.size = BYTES, .data = nothing, .svm = CLUTCH_SVM_COARSE};
        assert_ok(clutch_buffer_create(test_context(), &desc, &svm));
        test_defer(release_buffer, svm);
        change_and_compare(bench, (clutch_buffer *[]){svm, view_of_zeros(CLUTCH_SVM_COARSE)}, true);
    }
}

TEST(a_replay_can_be_queued_again_while_it_is_pending)
{
    FOR_EACH_ROUTE
    {
        clutch_buffer *buffer = record_two(bench);
        clutch_event *gate = close_gate();
        for (int i = 0; i < 3; i++)
            rig_replay(bench);
        assert_ok(clutch_event_signal(gate));
        assert_all(buffer, 455);
    }
}

static clutch_memory_stats memory_stats(void)
{
    clutch_memory_stats stats;
    assert_ok(clutch_context_memory_stats(test_context(), &stats));
    return stats;
}

TEST(the_pool_leaves_its_memory_alone_until_it_is_released_and_done)
{
    const clutch_buffer_desc desc = {.size = BYTES};
    FOR_EACH_ROUTE
    {
        clutch_buffer *out = zeros();
        clutch_buffer *scratch = NULL;
        assert_ok(clutch_buffer_create(test_context(), &desc, &scratch));
        assert_ok(clutch_buffer_write(test_queue(), scratch, nothing, BYTES, NULL));
        rig_record(bench, CLUTCH_APPEND, (mix){.buffer = scratch, .add = 4});
        assert_ok(clutch_record_buffer_copy(bench->recording, CLUTCH_APPEND, out, scratch, BYTES, NULL));
        uint64_t in_use = memory_stats().in_use_count;
        clutch_buffer_release(scratch);
        assert_int_equal(memory_stats().in_use_count, in_use);

        clutch_queue *other = test_new_queue();
        clutch_event *gate = close_gate();
        rig_replay(bench);
        clutch_recording_release(bench->recording);
        bench->recording = NULL;
        uint64_t hits = memory_stats().hits;
        clutch_buffer *next = test_buffer(BYTES, NULL);
        assert_ok(clutch_buffer_fill(other, next, &(int32_t){9}, sizeof(int32_t), BYTES, NULL));
        assert_int_equal(memory_stats().hits, hits);
        assert_ok(clutch_event_signal(gate));
        assert_ok(clutch_queue_finish(other));
        assert_all(out, 4);
        assert_all(next, 9);
        assert_ok(clutch_context_trim_memory(test_context(), 0));
        assert_int_equal(memory_stats().in_use_count, in_use);
    }
}

TEST(events_order_replays_across_queues)
{
    FOR_EACH_ROUTE
    {
        clutch_buffer *buffer = record_two(bench);
        clutch_queue *other = test_new_queue();
        clutch_event *gate = test_user_event();
        clutch_event **first = test_event_slot();
        clutch_event **second = test_event_slot();
        bool done = true;
        assert_ok(clutch_replay(other, bench->recording, &gate, 1, first));
        assert_ok(clutch_replay(test_queue(), bench->recording, first, 1, second));
        assert_int_equal(clutch_recording_route(bench->recording), bench->route);
        assert_ok(clutch_event_poll(*second, &done));
        assert_false(done);
        assert_ok(clutch_event_signal(gate));
        assert_ok(clutch_event_wait(*second));
        assert_all(buffer, 50);
    }
}

TEST(an_out_of_order_queue_keeps_the_order_by_the_list)
{
    FOR_EACH_ROUTE
    {
        clutch_buffer *buffer = record_two(bench);
        clutch_queue *queue = NULL;
        clutch_event **end = test_event_slot();
        if (clutch_queue_create(test_context(), &(clutch_queue_desc){.out_of_order = true}, &queue) ==
            CLUTCH_UNSUPPORTED)
            test_skip("the device has no out-of-order queues");
        test_defer(release_queue, queue);
        clutch_buffer *copy = zeros();
        clutch_event **first = test_event_slot();
        assert_ok(clutch_record_buffer_copy(bench->recording, CLUTCH_APPEND, copy, buffer, BYTES, NULL));
        assert_ok(clutch_record_run(bench->recording, CLUTCH_APPEND, bench->kernel,
                                    CLUTCH_ARGS(copy, 0, clutch_arg_vector(CLUTCH_I32, 3, nothing)),
                                    &(clutch_launch){.global = clutch_1d(0)}));
        assert_ok(clutch_replay(queue, bench->recording, NULL, 0, first));
        assert_ok(clutch_replay(queue, bench->recording, first, 1, end));
        assert_int_equal(clutch_recording_route(bench->recording), CLUTCH_REPLAY_BY_LIST);
        assert_ok(clutch_event_wait(*end));
        assert_all(copy, 50);
        rig_replay(bench);
        assert_all(buffer, 455);
    }
}

TEST(a_refused_change_leaves_the_old_step_whole)
{
    const clutch_launch launch = {.global = clutch_1d(ITEMS)};
    FOR_EACH_ROUTE
    {
        clutch_buffer *buffer = record_two(bench);
        clutch_buffer *other = zeros();
        for (int i = 0; i < 2; i++) {
            assert_fails(
                clutch_record_run(bench->recording, 0, bench->kernel, CLUTCH_ARGS(other, 9, 1.5F), &launch),
                CLUTCH_INVALID, "argument 2");
            rig_replay(bench);
        }
        assert_fails(clutch_record_buffer_copy(bench->recording, 2, other, buffer, BYTES, NULL),
                     CLUTCH_INVALID, "2 steps");
        assert_fails(clutch_record_buffer_copy(bench->recording, 0, other, buffer, BYTES,
                                               &(clutch_buffer_transfer){.blocking = CLUTCH_BLOCK_ALWAYS}),
                     CLUTCH_INVALID, "clutch_replay");
        rig_replay(bench);
        assert_all(buffer, 455);
        assert_all(other, 0);
    }
}
