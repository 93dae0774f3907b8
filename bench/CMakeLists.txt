# clutch-bench. Every .c file here is part of it; main.c lists the suites.
file(GLOB sources CONFIGURE_DEPENDS *.c)
if(NOT TARGET clutch_resnet)
    list(FILTER sources EXCLUDE REGEX "/resnet\\.c$")
endif()

# The library's objects are linked in, so that the linker can send their allocations through allocations.c.
add_executable(clutch-bench ${sources} $<TARGET_OBJECTS:clutch_objects>)
target_link_options(clutch-bench PRIVATE
    "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=posix_memalign,--wrap=strdup")
target_include_directories(clutch-bench PRIVATE ../include ../src)
target_compile_definitions(clutch-bench PRIVATE _POSIX_C_SOURCE=200809L "BENCH_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
find_package(Threads REQUIRED)
target_link_libraries(clutch-bench PRIVATE clutch_opencl_headers clutch_cjson Threads::Threads ${CMAKE_DL_LIBS} m)
if(TARGET clutch_resnet AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/resnet.c")
    target_link_libraries(clutch-bench PRIVATE clutch_resnet)
    target_compile_definitions(clutch-bench PRIVATE BENCH_HAS_RESNET)
endif()
clutch_strict(clutch-bench)
