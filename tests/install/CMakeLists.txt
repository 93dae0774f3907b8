# Clutch as other projects and its users get it: installed, packaged, or as a subproject.
if(CLUTCH_INSTALL AND TARGET clutch_command AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT clutch_instrumented)
    include(ClutchPytest)
    clutch_add_pytests(install ENVIRONMENT
        "CLUTCH_BUILD_DIR=${PROJECT_BINARY_DIR}" "CLUTCH_LIBDIR=${CMAKE_INSTALL_LIBDIR}" "CMAKE=${CMAKE_COMMAND}"
        "CLUTCH_HAS_DROPIN=$<TARGET_EXISTS:clutch_layer>" "FAKE_LIBRARY=$<TARGET_FILE:fake_opencl>")
endif()
