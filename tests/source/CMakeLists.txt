clutch_add_tests(options SOURCES options.c LABELS fake)
clutch_add_tests(source SOURCES defines.c includes.c macros.c)

clutch_add_tests(nvidia_text SOURCES nvidia_text.c LABELS fake STATIC)

clutch_add_tests(saved SOURCES saved.c LABELS fake)
target_link_libraries(test_saved PRIVATE clutch_fake)

if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
    clutch_add_tests(expansion SOURCES expansion.c LABELS fake STATIC)
    target_compile_definitions(test_expansion PRIVATE "COMPILER=\"${CMAKE_C_COMPILER}\"")
endif()
