/* The quick search, nearby sizes, and whole recordings. */
#include "planted.h"

#define QUICK ((clutch_tune_desc){.quick = true})

enum { MOST_QUICK_LAUNCHES = 24, BEST_WITH_ONE_TILE = BEST_TIME + 200 };

static void begin_without_parameters(void)
{
    plant_begin("");
    plant.program.options = "-D TILE=1";
    plant.problem.parameter_count = 0;
}

TEST(the_quick_search_finds_the_best_group_in_few_launches_and_stores_it)
{
    begin_without_parameters();
    const clutch_tune_settings found = plant_tune(QUICK);
    assert_true(found.tuned && found.finished);
    assert_int_equal(found.time, BEST_WITH_ONE_TILE);
    assert_in_range(plant_launches(), 1, MOST_QUICK_LAUNCHES);
    plant_restart(NULL);
    plant.fake->clear_counts();
    assert_int_equal(plant_tune(QUICK).local.size[0], BEST_GROUP);
    assert_int_equal(plant_stored().batch_modifier, BEST_MODIFIER);
    assert_int_equal(plant_launches(), 0);
}

TEST(a_full_search_replaces_a_quick_one_but_not_the_reverse)
{
    begin_without_parameters();
    assert_int_equal(plant_tune(QUICK).effort, 0);
    assert_int_equal(plant_tune(EXHAUSTIVE).trials, 8 * 5);
    assert_int_equal(plant_tune(QUICK).effort, 100);
}

static void best_group_is_refused(candidate which, fake_outcome *outcome)
{
    outcome->error = which.group == BEST_GROUP ? -5 : 0;
}

TEST(the_quick_search_passes_over_a_group_that_the_driver_refuses)
{
    begin_without_parameters();
    plant.twist = best_group_is_refused;
    assert_int_equal(plant_tune(QUICK).time, BEST_WITH_ONE_TILE + 100);
}

TEST(the_quick_search_takes_no_parameters)
{
    plant_begin("");
    assert_fails(plant_try(QUICK, NULL), CLUTCH_INVALID, "parameters");
    assert_int_equal(plant_launches(), 0);
}

TEST(a_nearby_size_starts_from_the_stored_winner_and_a_far_one_searches)
{
    plant_begin("");
    const uint64_t searched = plant_tune((clutch_tune_desc){0}).trials;
    plant_restart(NULL);
    plant.problem.global = clutch_1d(384);
    const clutch_tune_settings near = plant_tune((clutch_tune_desc){0});
    assert_planted_best(near);
    assert_int_equal(near.trials, 3);
    assert_planted_best(plant_stored());
    assert_true(plant_tune((clutch_tune_desc){.effort = 22}).trials >= searched);
    plant.problem.global = clutch_1d(1024);
    assert_true(plant_tune((clutch_tune_desc){0}).trials >= searched);
}

TEST(a_winner_that_does_not_divide_the_nearby_size_gives_way_to_a_group_like_it)
{
    begin_without_parameters();
    plant_tune(QUICK);
    plant.fake->clear_counts();
    plant.problem.global = clutch_1d(240);
    const clutch_tune_settings found = plant_tune(QUICK);
    assert_true(found.tuned && found.finished);
    assert_int_equal(240 % found.local.size[0], 0);
    assert_in_range(plant_launches(), 1, MOST_QUICK_LAUNCHES / 2);
}

static void release_recording(void *recording)
{
    clutch_recording_release(recording);
}

static clutch_recording *record_both_kernels(void)
{
    clutch_recording *recording = NULL;
    clutch_buffer *buffer = NULL;
    assert_ok(clutch_recording_create(plant.context, NULL, &recording));
    test_defer(release_recording, recording);
    assert_ok(clutch_buffer_create(plant.context, &(clutch_buffer_desc){.size = 16}, &buffer));
    for (size_t i = 0; i < 2; i++) {
        clutch_kernel *kernel = NULL;
        const clutch_kernel_desc desc = {
            .name = i ? "other" : "work", .source = plant.program.source, .options = plant.program.options};
        assert_ok(clutch_kernel_create(plant.context, &desc, &kernel));
        assert_ok(clutch_record_run(recording, CLUTCH_APPEND, kernel, CLUTCH_ARGS(buffer),
                                    &(clutch_launch){.global = clutch_1d(256)}));
        clutch_kernel_release(kernel);
    }
    clutch_buffer_release(buffer);
    return recording;
}

TEST(a_tuned_recording_replays_with_the_best_groups)
{
    begin_without_parameters();
    clutch_recording *recording = record_both_kernels();
    size_t changed = 0;
    assert_ok(clutch_tune_recording(plant.queue, recording, NULL, &changed));
    assert_int_equal(changed, 2);
    const uint64_t before = plant.launches_of_group[BEST_GROUP];
    assert_ok(clutch_replay(plant.queue, recording, NULL, 0, NULL));
    assert_ok(clutch_queue_finish(plant.queue));
    assert_int_equal(plant.launches_of_group[BEST_GROUP], before + 2);
    assert_ok(clutch_tune_recording(plant.queue, recording, NULL, &changed));
    assert_int_equal(changed, 0);
}

static bool stop_at_once(void *user, size_t done, size_t total)
{
    (void)user;
    return done == total;
}

TEST(a_cancelled_tuning_of_a_recording_keeps_what_it_has_found)
{
    begin_without_parameters();
    clutch_recording *recording = record_both_kernels();
    size_t changed = 0;
    assert_status(clutch_tune_recording(plant.queue, recording, &(clutch_tune_desc){.progress = stop_at_once},
                                        &changed),
                  CLUTCH_CANCELLED);
    assert_int_equal(changed, 1);
    assert_ok(clutch_tune_recording(plant.queue, recording, NULL, &changed));
    assert_int_equal(changed, 1);
}

TEST(a_recording_that_changes_a_programs_variable_is_refused_unplayed)
{
    begin_without_parameters();
    plant.program.source = "global int calls;\nkernel void work(global float *data) { data[0] = 1; }\n"
                           "kernel void other(global float *data) { data[0] = calls++; }";
    assert_fails(clutch_tune_recording(plant.queue, record_both_kernels(), NULL, NULL), CLUTCH_UNSUPPORTED,
                 "step 1", "variable");
    assert_int_equal(plant_launches(), 0);
}
