# Interface targets for what the project builds with.
foreach(name opencl_headers xxhash cjson stb)
    add_library(clutch_${name} INTERFACE)
endforeach()
target_link_libraries(clutch_cjson INTERFACE cjson)
target_include_directories(clutch_cjson SYSTEM INTERFACE /usr/include/cjson)
target_include_directories(clutch_stb SYSTEM INTERFACE /usr/include/stb)
