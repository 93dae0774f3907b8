# A C++ project that fetches Clutch from the git repository at CLUTCH_URL.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(clutch GIT_REPOSITORY "${CLUTCH_URL}" GIT_TAG release)
FetchContent_MakeAvailable(clutch)

add_subdirectory(../engine engine)
