# find_package(clutch) gives clutch::clutch, the shared library, and clutch::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/clutch-targets.cmake")
