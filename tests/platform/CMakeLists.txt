# What each operating system does in its own way, seen through the public interface.
clutch_add_tests(platform SOURCES folders.c variables.c LABELS fake)
target_compile_definitions(test_platform PRIVATE "HOME_HOLDS_THE_CACHE=$<PLATFORM_ID:Linux>")
clutch_add_tests(platform_threads SOURCES threads.c LABELS fake threads)
foreach(target test_platform test_platform_threads)
    target_link_libraries(${target} PRIVATE clutch_fake)
endforeach()
