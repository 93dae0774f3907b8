# A C++ project that has Clutch's source in the folder CLUTCH_SOURCE, and notes its own settings on both sides of it.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

function(note_settings file)
    get_cmake_property(names VARIABLES)
    set(text "")
    foreach(name IN LISTS names)
        string(REPLACE "\n" " " value "${${name}}")
        string(APPEND text "${name}=${value}\n")
    endforeach()
    foreach(name COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_DIRECTORIES LINK_OPTIONS)
        get_directory_property(value ${name})
        string(APPEND text "directory ${name}=${value}\n")
    endforeach()
    file(WRITE "${PROJECT_BINARY_DIR}/${file}" "${text}")
endfunction()

note_settings(before.txt)
add_subdirectory("${CLUTCH_SOURCE}" _deps/clutch-build)
note_settings(after.txt)

get_directory_property(folders DIRECTORY "${CLUTCH_SOURCE}" SUBDIRECTORIES)
file(WRITE "${PROJECT_BINARY_DIR}/folders.txt" "${folders}")

add_subdirectory(../engine engine)
