/* Leaving the process with objects alive. */
#include "scenario.h"

#include <stdlib.h>

TEST_CHILD(exit_with_everything_alive)
{
    assert_true(fake_use(FAKE_LIBRARY, "mali-g78")->set("abort_after_exit=1"));
    assert_ok(scenario_run(scenario_new()));
    exit(EXIT_SUCCESS);
}

TEST(nothing_calls_the_driver_after_its_exit_handler)
{
    assert_lacks(test_run_child("exit_with_everything_alive")->errors, "fake driver");
}
