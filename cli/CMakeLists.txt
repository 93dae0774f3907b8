# The clutch command. It uses the public interface alone.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(clutch_command ${sources})
set_target_properties(clutch_command PROPERTIES OUTPUT_NAME clutch)
target_compile_definitions(clutch_command PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(clutch_command PRIVATE clutch::clutch clutch_cjson m)
clutch_strict(clutch_command)
