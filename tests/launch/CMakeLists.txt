clutch_add_tests(launch SOURCES arguments.c ranges.c threads.c)
