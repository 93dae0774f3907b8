clutch_add_tests(options SOURCES options.c LABELS fake)
clutch_add_tests(source SOURCES defines.c includes.c macros.c)
