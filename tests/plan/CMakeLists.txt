clutch_add_tests(plan SOURCES plan.c LABELS fake)
