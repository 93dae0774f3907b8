clutch_add_tests(base SOURCES version.c LABELS fake)
