# What the C++ consumers build: a program with embedded kernels for each library that FLAVOURS names.
foreach(flavour IN LISTS FLAVOURS)
    add_executable(engine_${flavour} main.cpp)
    set_target_properties(engine_${flavour} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    target_link_libraries(engine_${flavour} PRIVATE clutch::${flavour})
    clutch_embed_sources(engine_${flavour} NAME engine_sources
        BASE_DIR kernels FILES kernels/scale.cl kernels/common/factor.cl)
endforeach()
