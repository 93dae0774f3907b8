# Rules that hold for every public function, checked from one list of them.
clutch_add_tests(interface SOURCES every_call.c refusals.c wrong_calls.c LABELS fake)
target_sources(test_interface PRIVATE calls.c objects.c)
target_link_libraries(test_interface PRIVATE clutch_fake)
target_compile_definitions(test_interface PRIVATE "HEADERS=\"${PROJECT_SOURCE_DIR}/include/clutch\""
    "EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>")
