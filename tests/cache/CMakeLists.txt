clutch_add_tests(models SOURCES models.c)
clutch_add_tests(cache LABELS fake STATIC
    SOURCES bundles.c drivers.c folder.c formats.c keys.c later.c pinned_keys.c releases.c start.c storage.c)
target_sources(test_cache PRIVATE ../tune/planted.c)
target_link_libraries(test_cache PRIVATE clutch_fake)
target_compile_definitions(test_cache PRIVATE "SAMPLES=\"${CMAKE_CURRENT_SOURCE_DIR}/samples\""
    "RELEASES=\"${CMAKE_CURRENT_SOURCE_DIR}/releases\"")

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    clutch_add_tests(cache_processes SOURCES crashes.c outputs.c processes.c start.c LABELS fake STATIC)
    target_link_libraries(test_cache_processes PRIVATE clutch_fake)
    target_compile_definitions(test_cache_processes PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    clutch_add_tests(native SOURCES native.c start.c LABELS fake threads)
    target_link_libraries(test_native PRIVATE clutch_fake)
endif()

if(TARGET clutch_command AND NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
    clutch_add_tests(cache_workers SOURCES workers.c start.c LABELS fake)
    target_link_libraries(test_cache_workers PRIVATE clutch_fake)
    target_compile_definitions(test_cache_workers PRIVATE "WORKER=\"$<TARGET_FILE:clutch_command>\"")
    add_dependencies(test_cache_workers clutch_command)
endif()
