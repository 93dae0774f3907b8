# clutch_add_pytests(prefix [ENVIRONMENT NAME=VALUE...])
#
# Makes the CTest test <prefix>.<name> of each test_<name>.py in the calling folder. They run in the Python that
# scripts/setup.sh made, or else the system's, and are skipped if it lacks pytest or NumPy.
function(clutch_add_pytests prefix)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" ENVIRONMENT)
    find_program(python NAMES python3 python HINTS "${PROJECT_SOURCE_DIR}/.deps/venv/bin" NO_CACHE)
    if(NOT python OR CMAKE_CROSSCOMPILING)
        message(STATUS "The ${prefix} tests are left out: they need Python and a native build")
        return()
    endif()
    file(GLOB files CONFIGURE_DEPENDS test_*.py)
    foreach(file IN LISTS files)
        string(REGEX REPLACE "^.*/test_(.*)\\.py$" "${prefix}.\\1" name "${file}")
        add_test(NAME ${name} COMMAND "${python}" -B "${PROJECT_SOURCE_DIR}/tests/run_pytest.py" "${file}")
        set_tests_properties(${name} PROPERTIES
            LABELS "${prefix}" TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT "${arg_ENVIRONMENT}")
    endforeach()
endfunction()
