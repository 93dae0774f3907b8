# A project that uses an installed Clutch, both ways.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES C)

find_package(clutch 0.1 REQUIRED)
add_executable(first_shared ../../../examples/first.c)
add_executable(first_static ../../../examples/first.c)
target_link_libraries(first_shared PRIVATE clutch::clutch)
target_link_libraries(first_static PRIVATE clutch::static)
