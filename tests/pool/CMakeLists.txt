# The cases that need no kernel run twice: on the real driver, and on the fake, which also reports misuse.
set(on_both blocks.c released.c reuse.c safety.c views.c)
clutch_add_tests(pool SOURCES ${on_both} kernels.c real.c)
clutch_add_tests(pool_fake SOURCES ${on_both} limits.c LABELS fake)
target_link_libraries(test_pool_fake PRIVATE clutch_fake)

clutch_add_tests(pool_many SOURCES blocks.c many.c LABELS fake)
target_link_libraries(test_pool_many PRIVATE clutch_fake)

clutch_add_tests(pool_threads SOURCES threads.c LABELS fake threads)
target_link_libraries(test_pool_threads PRIVATE clutch_fake)
