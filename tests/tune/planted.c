/* The planted problem, and the script that times its launches. */
#include "planted.h"

#include <stdlib.h>
#include <string.h>

planted plant;

static uint64_t doublings_between(uint64_t a, uint64_t b)
{
    return (uint64_t)abs(__builtin_clzll(a) - __builtin_clzll(b));
}

uint64_t planted_time(candidate which)
{
    uint64_t steps = (which.group ? doublings_between(which.group, BEST_GROUP) : 4) +
                     doublings_between((uint64_t)which.tile, BEST_TILE) +
                     (uint64_t)llabs(which.modifier - BEST_MODIFIER);
    return BEST_TIME + 100 * steps;
}

static fake_outcome script(void *user, const fake_launch *launch, const char *options, const char *source)
{
    enum { BATCH_MODIFIER_ARM = 0x41E6 };
    (void)user;
    const char *tile = strstr(options, "TILE=");
    tile = tile ? tile : strstr(source, "define TILE ");
    candidate which = {launch->local[0], tile ? strtol(strstr(tile, "TILE") + strlen("TILE="), NULL, 10) : 1,
                       (int32_t)fake_property(&launch->exec_info, BATCH_MODIFIER_ARM, 0)};
    fake_outcome outcome = {.nanoseconds = planted_time(which)};
    plant.launches_of_group[which.group]++;
    if (plant.twist)
        plant.twist(which, &outcome);
    return outcome;
}

void plant_begin(const char *settings)
{
    static const int64_t tiles[] = {1, 2, 4, 8};
    static const clutch_tune_parameter tile = {"TILE", tiles, COUNT_OF(tiles)};
    plant.fake = fake_use(FAKE_LIBRARY, "mali-g78");
    assert_true(plant.fake->set(settings));
    plant.fake->script_launches(script, NULL);
    plant.program.source = "kernel void work(global float *data) { data[0] = TILE; }\n"
                           "kernel void other(global float *data) { data[1] = TILE; }\n";
    plant.problem = (clutch_tune_problem){.program = &plant.program,
                                          .kernel_name = "work",
                                          .global = clutch_1d(256),
                                          .parameters = &tile,
                                          .parameter_count = 1};
    plant_restart(NULL);
}

static void release_queue(void *queue)
{
    clutch_queue_release(queue);
}

void plant_restart(const clutch_context_desc *desc)
{
    clutch_context_desc by_device = desc ? *desc : (clutch_context_desc){0};
    by_device.quirks =
        by_device.quirks ? test_format("time_by_host=0,%s", by_device.quirks) : "time_by_host=0";
    plant.context = test_new_context(&by_device);
    assert_ok(clutch_queue_create(plant.context, NULL, &plant.queue));
    test_defer(release_queue, plant.queue);
}

clutch_status plant_try(clutch_tune_desc desc, clutch_tune_settings *settings)
{
    static const float data[4] = {1, 2, 3, 4};
    clutch_buffer *buffer = NULL;
    assert_ok(clutch_buffer_create(plant.context, &(clutch_buffer_desc){.size = sizeof data, .data = data},
                                   &buffer));
    clutch_arg arg = clutch_arg_buffer(buffer);
    clutch_status status = clutch_tune(plant.queue, &plant.problem, &arg, 1, &desc, settings);
    clutch_buffer_release(buffer);
    return status;
}

clutch_tune_settings plant_tune(clutch_tune_desc desc)
{
    clutch_tune_settings settings;
    assert_ok(plant_try(desc, &settings));
    return settings;
}

clutch_tune_settings plant_stored(void)
{
    clutch_tune_settings settings;
    clutch_kernel *kernel = NULL;
    assert_ok(clutch_tune_lookup(plant.context, &plant.problem, &settings, &kernel));
    assert_non_null(kernel);
    clutch_kernel_release(kernel);
    return settings;
}

uint64_t plant_launches(void)
{
    return plant.fake->counts().launches;
}

bool is_default(candidate which)
{
    return !which.group && which.tile == 1 && !which.modifier;
}

void assert_planted_best(clutch_tune_settings settings)
{
    assert_true(settings.tuned && settings.finished);
    assert_int_equal(settings.values[0], BEST_TILE);
    assert_int_equal(settings.local.size[0], BEST_GROUP);
    assert_int_equal(settings.batch_modifier, BEST_MODIFIER);
    assert_int_equal(settings.time, BEST_TIME);
}

void assert_default(clutch_tune_settings settings)
{
    assert_false(settings.tuned);
    assert_int_equal(settings.values[0], 1);
    assert_int_equal(settings.local.dimensions, 0);
    assert_int_equal(settings.batch_modifier, 0);
}
