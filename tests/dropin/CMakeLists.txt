# The drop-in, under a client that knows only OpenCL.
if(NOT TARGET clutch_layer OR NOT TARGET clutch_command OR CMAKE_CROSSCOMPILING
   OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

# They link to our libOpenCL.so.1 but hold no path to it, so a bare run finds the system's loader.
find_package(Threads REQUIRED)
add_executable(dropin_client client.c queries.c)
add_executable(dropin_sequences sequences.c)
foreach(target dropin_client dropin_sequences)
    target_link_libraries(${target} PRIVATE clutch_opencl clutch_opencl_headers Threads::Threads)
    target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L)
    set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
    clutch_strict(${target})
endforeach()

include(ClutchPytest)
clutch_add_pytests(dropin ENVIRONMENT "CLUTCH_COMMAND=$<TARGET_FILE:clutch_command>"
    "DROPIN_CLIENT=$<TARGET_FILE:dropin_client>" "FAKE_ICD=$<TARGET_FILE:fake_icd>"
    "DROPIN_SEQUENCES=$<TARGET_FILE:dropin_sequences>" "FAKE_PTX_FOLDER=${PROJECT_BINARY_DIR}/fake/ptx")
if(TEST dropin.invisible)
    set_property(TEST dropin.invisible dropin.sequences APPEND PROPERTY LABELS driver)
endif()
# The system's clinfo cannot load a drop-in that was built with a sanitizer.
if(TEST dropin.clinfo AND CMAKE_C_FLAGS MATCHES "-fsanitize")
    set_property(TEST dropin.clinfo PROPERTY DISABLED ON)
endif()
if(TARGET tests_driver)
    add_dependencies(tests_driver dropin_client dropin_sequences clutch_command)
endif()
