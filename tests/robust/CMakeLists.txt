clutch_add_tests(robust SOURCES driver_faults.c exit.c lost.c scenario.c LABELS fake)
target_link_libraries(test_robust PRIVATE clutch_fake)

clutch_add_tests(robust_threads SOURCES threads.c scenario.c LABELS fake threads)
target_link_libraries(test_robust_threads PRIVATE clutch_fake)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    clutch_add_tests(allocation SOURCES allocation.c scenario.c LABELS fake WRAP malloc calloc realloc free)
    target_link_libraries(test_allocation PRIVATE clutch_fake)

    clutch_add_tests(process SOURCES process.c scenario.c LABELS fake)
    target_link_libraries(test_process PRIVATE clutch_fake)
    target_compile_definitions(test_process PRIVATE "EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>")
endif()
