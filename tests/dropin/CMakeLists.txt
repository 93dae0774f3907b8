# The drop-in, under a client that knows only OpenCL.
if(NOT TARGET clutch_layer OR NOT TARGET clutch_command OR CMAKE_CROSSCOMPILING
   OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

# It links to our libOpenCL.so.1 but holds no path to it, so a bare run finds the system's loader.
find_package(Threads REQUIRED)
add_executable(dropin_client client.c queries.c)
target_link_libraries(dropin_client PRIVATE clutch_opencl clutch_opencl_headers Threads::Threads)
target_compile_definitions(dropin_client PRIVATE _POSIX_C_SOURCE=200809L)
set_target_properties(dropin_client PROPERTIES SKIP_BUILD_RPATH ON)
clutch_strict(dropin_client)

include(ClutchPytest)
clutch_add_pytests(dropin ENVIRONMENT "CLUTCH_COMMAND=$<TARGET_FILE:clutch_command>"
    "DROPIN_CLIENT=$<TARGET_FILE:dropin_client>" "FAKE_ICD=$<TARGET_FILE:fake_icd>"
    "FAKE_PTX_FOLDER=${PROJECT_BINARY_DIR}/fake/ptx")
if(TEST dropin.invisible)
    set_property(TEST dropin.invisible APPEND PROPERTY LABELS driver)
endif()
# The system's clinfo cannot load a drop-in that was built with a sanitizer.
if(TEST dropin.clinfo AND CMAKE_C_FLAGS MATCHES "-fsanitize")
    set_property(TEST dropin.clinfo PROPERTY DISABLED ON)
endif()
if(TARGET tests_driver)
    add_dependencies(tests_driver dropin_client clutch_command)
endif()
