# clutch-bench. Every .c file here is part of it; main.c lists the suites.
file(GLOB sources CONFIGURE_DEPENDS *.c)
if(NOT TARGET clutch_resnet)
    list(FILTER sources EXCLUDE REGEX "/resnet\\.c$")
endif()

# The library's objects are linked in, so that the linker can send their allocations through allocations.c.
add_executable(clutch-bench ${sources} $<TARGET_OBJECTS:clutch_objects>)
target_link_options(clutch-bench PRIVATE
    "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=posix_memalign,--wrap=strdup")
target_include_directories(clutch-bench PRIVATE ../include ../src)
target_compile_definitions(clutch-bench PRIVATE _XOPEN_SOURCE=700 "BENCH_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
find_package(Threads REQUIRED)
target_link_libraries(clutch-bench PRIVATE clutch_opencl_headers clutch_cjson Threads::Threads ${CMAKE_DL_LIBS} m)
if(TARGET clutch_resnet AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/resnet.c")
    target_link_libraries(clutch-bench PRIVATE clutch_resnet)
    target_compile_definitions(clutch-bench PRIVATE BENCH_HAS_RESNET)
endif()
clutch_strict(clutch-bench)

# The suite "start" runs its batches with the command's workers, and Boost.Compute where that can be built.
if(TARGET clutch_command)
    add_dependencies(clutch-bench clutch_command)
endif()
include(CheckLanguage)
check_language(CXX)
find_library(CLUTCH_OPENCL_LOADER NAMES OpenCL libOpenCL.so.1 NO_CMAKE_PATH)
if(CMAKE_CXX_COMPILER AND CLUTCH_OPENCL_LOADER)
    enable_language(CXX)
    set(Boost_USE_STATIC_LIBS ON)
    find_package(Boost CONFIG QUIET COMPONENTS filesystem)
endif()
if(TARGET Boost::filesystem)
    add_executable(clutch-bench-boost peers/boost_start.cpp)
    target_compile_definitions(clutch-bench-boost PRIVATE BOOST_COMPUTE_USE_OFFLINE_CACHE CL_TARGET_OPENCL_VERSION=300)
    target_link_libraries(clutch-bench-boost PRIVATE Boost::filesystem clutch_opencl_headers "${CLUTCH_OPENCL_LOADER}")
    add_dependencies(clutch-bench clutch-bench-boost)
endif()

# The suite "launch" loads its C++ peers as a module, so that the program itself needs no OpenCL loader.
find_file(CLUTCH_OPENCL_HPP CL/opencl.hpp)
if(TARGET Boost::headers AND CLUTCH_OPENCL_HPP)
    add_library(clutch-bench-peers MODULE peers/launch.cpp)
    set_target_properties(clutch-bench-peers PROPERTIES
        PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" CXX_VISIBILITY_PRESET hidden)
    target_compile_definitions(clutch-bench-peers PRIVATE
        CL_TARGET_OPENCL_VERSION=300 CL_HPP_TARGET_OPENCL_VERSION=300 CL_HPP_ENABLE_EXCEPTIONS)
    target_compile_features(clutch-bench-peers PRIVATE cxx_std_17)
    target_link_libraries(clutch-bench-peers PRIVATE Boost::headers clutch_opencl_headers "${CLUTCH_OPENCL_LOADER}")
    add_dependencies(clutch-bench clutch-bench-peers)
endif()
