# The public interface: against its recorded list, and each header alone.
if(NOT TARGET clutch_layer OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING OR clutch_instrumented)
    return()
endif()

# Clang's bindings come with the system's packages, so they are in the system's Python.
find_program(clang_python python3 HINTS /usr/bin NO_CACHE)
if(NOT clang_python)
    message(STATUS "The tests of the interface are left out: they need Python")
    return()
endif()
add_test(NAME abi.interface
    COMMAND "${clang_python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/check.py" --build "${PROJECT_BINARY_DIR}")
set_tests_properties(abi.interface PROPERTIES LABELS abi SKIP_RETURN_CODE 77)

include(ClutchPytest)
clutch_add_pytests(abi ENVIRONMENT
    "CLANG_PYTHON=${clang_python}" "OPENCL_HEADERS=${PROJECT_BINARY_DIR}/headers/clutch_opencl_headers")
