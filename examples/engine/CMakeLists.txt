# The engine of docs/porting.md. It calls OpenCL itself, so it needs the system's loader as well as C++.
include(CheckLanguage)
check_language(CXX)
find_library(CLUTCH_OPENCL_LOADER NAMES OpenCL libOpenCL.so.1 NO_CMAKE_PATH)
if(NOT CMAKE_CXX_COMPILER OR NOT CLUTCH_OPENCL_LOADER OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    message(STATUS "clutch-engine is left out: it needs Linux, a C++ compiler and an OpenCL loader")
    return()
endif()
enable_language(CXX)

add_executable(clutch-engine bare.cpp cached.cpp main.cpp model.cpp planned.cpp replayed.cpp tuned.cpp)
clutch_embed_sources(clutch-engine NAME engine_sources FILES layers.cl)
clutch_strict(clutch-engine)
set_target_properties(clutch-engine PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_definitions(clutch-engine PRIVATE
    CL_TARGET_OPENCL_VERSION=120 "LAYERS_FILE=\"${CMAKE_CURRENT_SOURCE_DIR}/layers.cl\"")
target_link_libraries(clutch-engine PRIVATE
    clutch::clutch clutch_opencl_headers "${CLUTCH_OPENCL_LOADER}" ${CMAKE_DL_LIBS})
# A driver that brings a newer libstdc++, as Intel's does, fails to load once the system's is in the process.
target_link_options(clutch-engine PRIVATE -static-libstdc++)
