# find_package(clutch) gives clutch::clutch, the shared library, clutch::static, and clutch_embed_sources.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/clutch-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClutchEmbed.cmake")
