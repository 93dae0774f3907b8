/* What the tuner reads from a kernel's source, and what it then keeps or refuses. */
#include "planted.h"

#include <string.h>

static clutch_status try_source(const char *source, clutch_tune_settings *found)
{
    plant.program.source = source;
    plant.problem.parameter_count = 0;
    plant.problem.local = clutch_1d(8);
    memset(plant.launches_of_group, 0, sizeof plant.launches_of_group);
    return plant_try((clutch_tune_desc){.afresh = true}, found);
}

#define KERNEL(body) "kernel void work(global float *data) { " body " }\n"

TEST(a_kernel_that_may_depend_on_its_group_keeps_it)
{
    static const char *const sources[] = {
        KERNEL("local float part[8]; part[0] = 1; data[0] = part[0];"),
        KERNEL("data[get_group_id(0)] = 1;"),
        KERNEL("data[get_global_id(0)] = get_num_groups(0);"),
        KERNEL("data[0] = sub_group_reduce_add(1.0f);"),
        KERNEL("data[get_group_id(0) * get_local_size(0) + get_local_id(1)] = 1;"),
        "size_t lane(void) { return get_local_id(0); }\n" KERNEL("data[lane()] = 1;"),
        "#define LANE get_local_id(0)\n" KERNEL("data[LANE] = 1;"),
        "#define CALL(name) get_##name(0)\n" KERNEL("data[CALL(local_id)] = 1;"),
        "#define NAME lane\nsize_t NAME(void) { return get_local_id(0); }\n" KERNEL("data[lane()] = 1;"),
        "#define MAKE(f) size_t f(void) { return get_local_id(0); }\n#define ALL MAKE(lane)\nALL\n" KERNEL(
            "data[lane()] = 1;"),
    };
    plant_begin("");
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        clutch_tune_settings found;
        print_message("%s", sources[i]);
        assert_ok(try_source(sources[i], &found));
        assert_int_equal(found.local.size[0], 8);
        assert_int_equal(plant.launches_of_group[BEST_GROUP], 0);
        assert_contains(found.caution, "asks about its group");
        assert_string_equal(plant_stored().caution, found.caution);
    }
}

TEST(a_kernel_that_cannot_depend_on_its_group_gets_the_best)
{
    static const char *const sources[] = {
        KERNEL("data[get_global_id(0)] = 1; /* local */"),
        KERNEL("data[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 1;"),
        "kernel void other(local float *part) { part[get_local_id(0)] = 1; }\n" KERNEL("data[0] = 1;"),
        KERNEL("\n#if 0\nbarrier(CLK_LOCAL_MEM_FENCE);\n#endif\ndata[0] = 1;"),
        "constant float one = 1;\n" KERNEL("data[0] = one;"),
        "typedef constant float fixed;\nfixed two = 2;\n" KERNEL("data[0] = two;"),
        "float __attribute__((overloadable)) twice(float);\n" KERNEL("float x = 1; data[0] = x;"),
        "struct __attribute__((packed)) pair { int a; };\n" KERNEL("struct pair p = {1}; data[0] = p.a;"),
        "float channel_shuffle(float x) { return x; }\n" KERNEL("data[0] = channel_shuffle(1);"),
    };
    plant_begin("");
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        clutch_tune_settings found;
        print_message("%s", sources[i]);
        assert_ok(try_source(sources[i], &found));
        assert_int_equal(found.local.size[0], BEST_GROUP);
        assert_string_equal(found.caution, "");
    }
}

TEST(the_caller_can_vouch_for_any_group)
{
    plant_begin("");
    plant.problem.any_group = true;
    clutch_tune_settings found;
    assert_ok(try_source(KERNEL("data[get_global_id(0)] = get_local_id(0) * 0;"), &found));
    assert_int_equal(found.local.size[0], BEST_GROUP);
}

TEST(a_kernel_that_could_change_what_has_no_copy_is_refused_before_any_launch)
{
    static const char *const cases[][2] = {
        {"global int calls;\n" KERNEL("data[0] = calls++;"), "a variable of its program's"},
        {KERNEL("static global int calls; data[0] = calls++;"), "a variable of its program's"},
        {"typedef struct { global float *next; } node;\nkernel void work(global node *data) { *data->next = "
         "1; }",
         "stored pointers"},
    };
    plant_begin("");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(try_source(cases[i][0], NULL), CLUTCH_UNSUPPORTED, cases[i][1]);
    assert_int_equal(plant_launches(), 0);
}

static size_t get_nothing(void *user, const char *key, void *value, size_t capacity)
{
    (void)user, (void)key, (void)value, (void)capacity;
    return 0;
}

static bool count_bytes(void *user, const char *key, const void *data, size_t size)
{
    (void)data;
    *(size_t *)user += strncmp(key, "tuning", strlen("tuning")) == 0 ? size : 0;
    return true;
}

static size_t bytes_for_each_trial(size_t values)
{
    static size_t written;
    int64_t spares[40];
    for (size_t i = 0; i < COUNT_OF(spares); i++)
        spares[i] = (int64_t)i;
    const clutch_cache_desc storage = {.get = get_nothing, .put = count_bytes, .storage_user = &written};
    plant_restart(&(clutch_context_desc){.cache = test_new_cache(&storage)});
    plant.program.source = KERNEL("data[0] = 1;");
    plant.problem.parameters = &(clutch_tune_parameter){"SPARE", spares, values};
    written = 0;
    const uint64_t trials = plant_tune(EXHAUSTIVE).trials;
    assert_int_equal(trials, values * 40);
    return written / (size_t)trials;
}

TEST(the_bytes_written_grow_in_step_with_the_trials)
{
    plant_begin("");
    const size_t few = bytes_for_each_trial(4);
    assert_in_range(bytes_for_each_trial(40), 1, few + few / 4);
}

TEST(no_group_rounds_a_global_size_that_the_kernel_asks_for)
{
    plant_begin("");
    plant.problem.global = clutch_1d(200);
    plant.problem.checks_bounds = true;
    clutch_tune_settings found;
    assert_ok(try_source(KERNEL("data[0] = get_global_size(0);"), &found));
    assert_int_equal(200 % found.local.size[0], 0);
    assert_int_equal(plant.launches_of_group[BEST_GROUP], 0);
}

TEST(a_result_that_rests_on_the_default_group_serves_no_other)
{
    plant_begin("");
    assert_ok(try_source(KERNEL("data[get_group_id(0)] = 1;"), NULL));
    assert_true(plant_stored().finished);
    plant.problem.local = clutch_1d(16);
    assert_false(plant_stored().finished);
    assert_ok(try_source(KERNEL("data[0] = 1;"), NULL));
    plant.problem.local = clutch_1d(4);
    assert_true(plant_stored().finished);
}
