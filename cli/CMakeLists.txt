# The clutch command. It uses the public interface alone.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(clutch_command ${sources})
set_target_properties(clutch_command PROPERTIES OUTPUT_NAME clutch)
target_compile_definitions(clutch_command PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(clutch_command PRIVATE clutch::clutch clutch_cjson m ${CMAKE_DL_LIBS})
clutch_strict(clutch_command)

if(TARGET clutch_layer)
    add_dependencies(clutch_command clutch_layer clutch_opencl)
endif()
