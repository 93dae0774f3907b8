clutch_add_tests(program SOURCES cache.c saving.c kernels.c programs.c spirv.c)
