# A C++ project that uses an installed Clutch.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

find_package(clutch REQUIRED)
set(FLAVOURS clutch static)
add_subdirectory(../engine engine)
