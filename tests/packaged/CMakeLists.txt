# Kernels that other projects ship, built bare and through Clutch.
if(CMAKE_CROSSCOMPILING OR clutch_instrumented OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

add_executable(packaged_describe describe.c)
target_link_libraries(packaged_describe PRIVATE clutch::static clutch_opencl_headers)
target_include_directories(packaged_describe PRIVATE "${PROJECT_SOURCE_DIR}/src")
clutch_strict(packaged_describe)

add_library(packaged_capture MODULE capture.c)
target_compile_definitions(packaged_capture PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(packaged_capture PRIVATE clutch_opencl_headers ${CMAKE_DL_LIBS})
target_compile_definitions(packaged_capture PRIVATE _GNU_SOURCE)
set_target_properties(packaged_capture PROPERTIES C_VISIBILITY_PRESET default)
clutch_strict(packaged_capture)

include(ClutchPytest)
clutch_add_pytests(packaged ENVIRONMENT
    "DESCRIBE=$<TARGET_FILE:packaged_describe>" "CAPTURE=$<TARGET_FILE:packaged_capture>")
