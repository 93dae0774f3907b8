# clutch_embed_sources(target NAME symbol FILES file...) compiles kernel files into a target, and lets it
# include "symbol.h", which declares
#
#     clutch_status symbol(clutch_context *context);
#
# That function registers each file with the context as a named source, under its name with no folder.
# The build runs this same file as a script, to write the C code whenever a kernel changes.

if(CMAKE_SCRIPT_MODE_FILE)
    set(arrays "")
    set(calls "")
    set(index 0)
    foreach(path IN LISTS FILES)
        get_filename_component(name "${path}" NAME)
        file(READ "${path}" bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
        string(APPEND arrays "static const unsigned char text_${index}[] = {${bytes}0};\n")
        string(APPEND calls "    if (!status)\n        status = clutch_context_add_source("
            "context, \"${name}\", (const char *)text_${index}, 0);\n")
        math(EXPR index "${index} + 1")
    endforeach()
    file(WRITE "${OUTPUT}" "#include \"${NAME}.h\"\n\n${arrays}\n"
        "clutch_status ${NAME}(clutch_context *context)\n{\n"
        "    clutch_status status = CLUTCH_OK;\n${calls}    return status;\n}\n")
    return()
endif()

function(clutch_embed_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 embed "" NAME FILES)
    if(NOT embed_NAME OR NOT embed_FILES)
        message(FATAL_ERROR "clutch_embed_sources(${target}) needs NAME and FILES")
    endif()
    set(paths "")
    foreach(path IN LISTS embed_FILES)
        get_filename_component(path "${path}" ABSOLUTE)
        list(APPEND paths "${path}")
    endforeach()

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-embedded")
    set(output "${folder}/${embed_NAME}.c")
    file(CONFIGURE OUTPUT "${folder}/${embed_NAME}.h" @ONLY CONTENT [[
#pragma once
#include <clutch/clutch.h>

CLUTCH_BEGIN_DECLARATIONS
clutch_status @embed_NAME@(clutch_context *context);
CLUTCH_END_DECLARATIONS
]])
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DNAME=${embed_NAME}" "-DFILES=${paths}" "-DOUTPUT=${output}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        COMMENT "Embedding the kernels of ${target}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")
    target_include_directories(${target} PUBLIC "${folder}")
endfunction()
