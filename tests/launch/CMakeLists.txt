clutch_add_tests(launch SOURCES arguments.c kept.c named_types.c ranges.c threads.c)
