clutch_add_tests(surrogate SOURCES landscapes.c LABELS fake STATIC)
