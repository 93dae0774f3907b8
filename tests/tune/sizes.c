/* Every size that is tried or stored is legal. The fake fails a case in which an illegal one reaches it. */
#include "planted.h"

TEST(groups_keep_to_the_limits_of_the_kernel_and_the_axes)
{
    static const size_t limits[] = {1, 64, 192};
    const clutch_range grids[] = {clutch_1d(768), clutch_1d(251), clutch_2d(97, 48), clutch_3d(96, 7, 12)};
    plant_begin("group_limit=1024;group_limit_x=128;group_limit_y=8;group_limit_z=2;scheduling_controls=0");
    for (size_t i = 0; i < COUNT_OF(limits) * COUNT_OF(grids); i++) {
        size_t limit = limits[i / COUNT_OF(grids)];
        assert_true(plant.fake->set(test_format("kernel_group_limit=%u", (unsigned)limit)));
        plant_restart(&(clutch_context_desc){
            .cache = test_cache(NULL, CLUTCH_CACHE_OFF), .log = test_log, .log_level = CLUTCH_LOG_INFO});
        plant.problem.global = grids[i % COUNT_OF(grids)];
        clutch_tune_settings found = plant_tune(EXHAUSTIVE);
        assert_int_equal(found.values[0], BEST_TILE);
        size_t items = 1;
        for (size_t axis = 0; axis < found.local.dimensions; axis++) {
            assert_int_equal(found.global.size[axis] % found.local.size[axis], 0);
            items *= found.local.size[axis];
        }
        assert_in_range(items, 1, limit);
    }
    assert_lacks(test_logged(), "passed over");
    assert_true(plant.launches_of_group[128] > 0);
}

TEST(a_required_size_is_the_only_one_tried)
{
    plant_begin("");
    plant.program.source =
        "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void work(global float *data) {}";
    assert_int_equal(plant_tune(EXHAUSTIVE).values[0], BEST_TILE);
    assert_int_equal(plant.launches_of_group[8], plant_launches());
}

TEST(a_fixed_group_is_the_only_one_tried)
{
    plant_begin("");
    plant.problem.local = clutch_1d(8);
    plant.problem.fixed_group = true;
    assert_int_equal(plant_tune(EXHAUSTIVE).local.size[0], 8);
    assert_int_equal(plant.launches_of_group[8], plant_launches());
}

TEST(a_prime_grid_is_padded_only_if_the_kernel_checks_bounds)
{
    plant_begin("");
    plant.problem.global = clutch_1d(251);
    plant_tune(EXHAUSTIVE);
    assert_int_equal(plant.launches_of_group[0] + plant.launches_of_group[251], plant_launches());

    plant.problem.checks_bounds = true;
    assert_planted_best(plant_tune(EXHAUSTIVE));
    plant.problem.checks_bounds = false;
    clutch_tune_settings stored;
    assert_ok(clutch_tune_lookup(plant.context, &plant.problem, &stored, NULL));
    assert_int_not_equal(stored.local.size[0], BEST_GROUP);
}

TEST(a_stored_group_that_a_new_driver_forbids_is_dropped)
{
    plant_begin("");
    assert_planted_best(plant_tune(EXHAUSTIVE));
    assert_true(plant.fake->set("driver_version=new;kernel_group_limit=16"));
    plant_restart(NULL);
    assert_default(plant_stored());
    assert_int_equal(plant_tune(EXHAUSTIVE).local.size[0], 16);
}
