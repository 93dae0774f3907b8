# A target for each thing that the project builds with: clutch_opencl_headers, clutch_xxhash, clutch_stb,
# clutch_cjson and clutch_cmocka. The system's package comes first; without one, a pinned release is fetched.
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()

set(clutch_opencl_headers_release
    https://github.com/KhronosGroup/OpenCL-Headers/archive/refs/tags/v2023.12.14.tar.gz
    407d5e109a70ec1b6cd3380ce357c21e3d3651a91caae6d0d8e1719c69a1791d)
set(clutch_xxhash_release
    https://github.com/Cyan4973/xxHash/archive/v0.8.2.tar.gz
    baee0c6afd4f03165de7a4e67988d16f0f2b257b51d0e3cb91909302a26a79c4)
set(clutch_stb_release
    https://github.com/nothings/stb/archive/5736b15f7ea0ffb08dd38af21067c314d6a3aae9.tar.gz
    d00921d49b06af62aa6bfb97c1b136bec661dd11dd4eecbcb0da1f6da7cedb4c)
set(clutch_cjson_release
    https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz
    3aa806844a03442c00769b83e99970be70fbef03735ff898f4811dd03b9f5ee5)
set(clutch_cmocka_release
    https://cmocka.org/files/1.1/cmocka-1.1.7.tar.xz
    810570eb0b8d64804331f82b29ff47c790ce9cd6b163e98d47a4807047ecad82)

# Unpacks a target's pinned release, without running its own build, and sets `result` to its folder.
function(clutch_fetch target result)
    list(GET ${target}_release 0 url)
    list(GET ${target}_release 1 hash)
    message(STATUS "The system has no package for ${target}; using ${url}")
    include(FetchContent)
    FetchContent_Declare(${target} URL ${url} URL_HASH SHA256=${hash} SOURCE_SUBDIR no-such-folder)
    FetchContent_MakeAvailable(${target})
    set(${result} "${${target}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# Headers with no library fit every platform, so a cross build takes the host's. They are copied to a folder of
# their own, since the host's /usr/include would hide the target's C library.
function(clutch_find_headers target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;COPY;SUFFIX" "")
    string(TOUPPER ${target}_INCLUDE_DIR variable)
    find_path(${variable} ${arg_HEADER}
        PATHS /usr/local/include /usr/include PATH_SUFFIXES ${arg_SUFFIX} CMAKE_FIND_ROOT_PATH_BOTH)
    set(folder "${${variable}}")
    if(NOT folder)
        clutch_fetch(${target} folder)
    endif()

    set(copies "${PROJECT_BINARY_DIR}/headers/${target}")
    file(GLOB headers RELATIVE "${folder}" "${folder}/${arg_COPY}")
    foreach(header IN LISTS headers)
        configure_file("${folder}/${header}" "${copies}/${header}" COPYONLY)
    endforeach()
    add_library(${target} INTERFACE)
    target_include_directories(${target} SYSTEM INTERFACE "${copies}")
endfunction()

# Makes the target, and sets `fetched` to the folder of a release that is still to be built, or to nothing.
function(clutch_find_library target header library fetched)
    string(TOUPPER ${target} prefix)
    find_path(${prefix}_INCLUDE_DIR ${header} PATH_SUFFIXES ${library})
    find_library(${prefix}_LIBRARY ${library})
    add_library(${target} INTERFACE)
    set(folder "")
    if(${prefix}_INCLUDE_DIR AND ${prefix}_LIBRARY)
        target_include_directories(${target} SYSTEM INTERFACE "${${prefix}_INCLUDE_DIR}")
        target_link_libraries(${target} INTERFACE "${${prefix}_LIBRARY}")
    else()
        clutch_fetch(${target} folder)
    endif()
    set(${fetched} "${folder}" PARENT_SCOPE)
endfunction()

function(clutch_find_cjson)
    clutch_find_library(clutch_cjson cJSON.h cjson folder)
    if(folder)
        add_library(clutch_cjson_fetched STATIC "${folder}/cJSON.c")
        target_include_directories(clutch_cjson SYSTEM INTERFACE "${folder}")
        target_link_libraries(clutch_cjson INTERFACE clutch_cjson_fetched)
    endif()
endfunction()

function(clutch_find_cmocka)
    clutch_find_library(clutch_cmocka cmocka.h cmocka folder)
    if(folder)
        # Its own build spends longer probing the system than compiling this one file.
        add_library(clutch_cmocka_fetched STATIC "${folder}/src/cmocka.c")
        set(features GCC_THREAD_LOCAL_STORAGE INTTYPES_H SIGNAL_H SNPRINTF STRINGS_H STRUCT_TIMESPEC VSNPRINTF)
        list(TRANSFORM features PREPEND HAVE_)
        target_compile_definitions(clutch_cmocka_fetched PRIVATE ${features})
        target_include_directories(clutch_cmocka_fetched SYSTEM PUBLIC "${folder}/include")
        target_link_libraries(clutch_cmocka INTERFACE clutch_cmocka_fetched)
    endif()
endfunction()

clutch_find_headers(clutch_opencl_headers HEADER CL/cl_icd.h COPY CL/*.h)
clutch_find_headers(clutch_xxhash HEADER xxhash.h COPY xxhash.h)
if(CLUTCH_BUILD_EXAMPLES)
    clutch_find_headers(clutch_stb HEADER stb_image.h COPY stb_image*.h SUFFIX stb)
endif()
if(CLUTCH_BUILD_TOOLS OR CLUTCH_BUILD_EXAMPLES OR CLUTCH_BUILD_BENCH)
    clutch_find_cjson()
endif()
if(CLUTCH_BUILD_TESTS)
    clutch_find_cmocka()
endif()
