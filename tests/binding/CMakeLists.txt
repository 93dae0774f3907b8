clutch_add_tests(binding SOURCES short_cuts.c LABELS fake)
target_link_libraries(test_binding PRIVATE clutch_fake)
