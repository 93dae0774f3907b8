# A C project that uses each library of an installed Clutch.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

find_package(clutch REQUIRED)
add_executable(first_shared ../../../../examples/first.c)
add_executable(first_static ../../../../examples/first.c)
target_link_libraries(first_shared PRIVATE clutch::clutch)
target_link_libraries(first_static PRIVATE clutch::static)

find_path(opencl_headers CL/cl.h)
if(TARGET clutch::opencl_static AND opencl_headers)
    add_executable(plain_static ../../../exec/client.c)
    target_link_libraries(plain_static PRIVATE clutch::opencl_static)
endif()
