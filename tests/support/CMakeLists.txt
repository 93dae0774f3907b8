# What all test programs share. It links neither form of the library, as each program chooses one.
find_package(Threads REQUIRED)

add_library(clutch_test_support STATIC checks.c files.c log.c main.c objects.c random.c threads.c)
target_include_directories(clutch_test_support PUBLIC .. "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(clutch_test_support PUBLIC clutch_cmocka clutch_opencl_headers Threads::Threads)
clutch_strict(clutch_test_support)

# A Windows program starts another by itself; under qemu-user, each needs the emulator.
set(emulator "")
if(WIN32)
    target_sources(clutch_test_support PRIVATE os_windows.c)
else()
    target_sources(clutch_test_support PRIVATE os_posix.c)
    foreach(word IN LISTS CMAKE_CROSSCOMPILING_EMULATOR)
        string(APPEND emulator "\"${word}\",")
    endforeach()
endif()
target_compile_definitions(clutch_test_support PRIVATE _FILE_OFFSET_BITS=64
    "TEST_DRIVER_CACHE=\"${PROJECT_BINARY_DIR}/driver-cache\"" "TEST_EMULATOR=${emulator}")
