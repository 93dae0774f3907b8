# The library, compiled once and linked both ways: clutch::clutch is shared, clutch::static is not.
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix\\.c$")
else()
    list(FILTER sources EXCLUDE REGEX "_windows\\.c$")
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

add_library(clutch_objects OBJECT ${sources})
target_include_directories(clutch_objects PRIVATE . ../include)
target_link_libraries(clutch_objects PRIVATE clutch_opencl_headers clutch_xxhash)
target_compile_definitions(clutch_objects PRIVATE CLUTCH_BUILDING_SHARED _GNU_SOURCE _FILE_OFFSET_BITS=64)
set_target_properties(clutch_objects PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
clutch_strict(clutch_objects)

# A release is compiled for size, but for the files that run at each launch or allocation, or loop over much data.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(clutch_objects PRIVATE $<$<CONFIG:Release>:-Os> -ffunction-sections -fdata-sections)
    set(busy_sources base/digest.c base/os_posix.c base/text.c source/decode.c source/scan.c memory/buffer.c memory/memory.c
        memory/plan.c memory/pool.c memory/staging.c launch/bind.c launch/grid.c tune/surrogate.c)
    set_source_files_properties(${busy_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
    set_source_files_properties(launch/replay.c launch/run.c
        PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
endif()

add_library(clutch SHARED $<TARGET_OBJECTS:clutch_objects>)
add_library(clutch_static STATIC $<TARGET_OBJECTS:clutch_objects>)
add_library(clutch::clutch ALIAS clutch)
add_library(clutch::static ALIAS clutch_static)
set_target_properties(clutch PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_SYSTEM_NAME MATCHES "Linux|Android")
    target_link_options(clutch PRIVATE LINKER:--gc-sections LINKER:-Bsymbolic-functions)
endif()
set_target_properties(clutch_static PROPERTIES OUTPUT_NAME clutch EXPORT_NAME static)
foreach(target clutch clutch_static)
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
    target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

# A parent builds only what it links, unless it installs Clutch too.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT CLUTCH_INSTALL)
    set_target_properties(clutch_objects clutch clutch_static PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
