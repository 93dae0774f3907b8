# scripts/check-includes.py, which holds the sources to their layers. A sanitizer would add nothing to that.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    include(ClutchPytest)
    clutch_add_pytests(layers)
endif()
