# What all test programs share. It links neither form of the library, as each program chooses one.
find_package(Threads REQUIRED)

add_library(clutch_test_support STATIC checks.c files.c log.c main.c objects.c os_posix.c random.c threads.c)
target_include_directories(clutch_test_support PUBLIC .. "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(clutch_test_support PUBLIC clutch_cmocka clutch_opencl_headers Threads::Threads)
clutch_strict(clutch_test_support)

set(emulator "")
foreach(word IN LISTS CMAKE_CROSSCOMPILING_EMULATOR)
    string(APPEND emulator "\"${word}\",")
endforeach()
target_compile_definitions(clutch_test_support PRIVATE
    "TEST_DRIVER_CACHE=\"${PROJECT_BINARY_DIR}/driver-cache\"" "TEST_EMULATOR=${emulator}")
