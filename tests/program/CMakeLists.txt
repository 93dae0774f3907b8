clutch_add_tests(program SOURCES cache.c kernels.c programs.c spirv.c)
