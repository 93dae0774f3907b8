clutch_add_tests(cache SOURCES bundles.c drivers.c folder.c formats.c keys.c start.c storage.c LABELS fake STATIC)
target_link_libraries(test_cache PRIVATE clutch_fake)
target_compile_definitions(test_cache PRIVATE "SAMPLES=\"${CMAKE_CURRENT_SOURCE_DIR}/samples\"")

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    clutch_add_tests(cache_processes SOURCES processes.c start.c LABELS fake STATIC)
    target_link_libraries(test_cache_processes PRIVATE clutch_fake)
    target_compile_definitions(test_cache_processes PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
endif()
