clutch_add_tests(recipe SOURCES building.c files.c LABELS fake threads STATIC)
target_link_libraries(test_recipe PRIVATE clutch_fake)
target_compile_definitions(test_recipe PRIVATE "SAMPLES=\"${CMAKE_CURRENT_SOURCE_DIR}/samples\"")

clutch_add_tests(recipe_results SOURCES results.c)
