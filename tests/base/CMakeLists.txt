clutch_add_tests(base SOURCES args.c half.c status.c version.c LABELS fake)
clutch_add_tests(sized SOURCES sized.c)
