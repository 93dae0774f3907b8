# 64-bit Arm Linux, with Debian's cross compiler. Programs run under qemu-user.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(clutch_triplet aarch64-linux-gnu)
include("${CMAKE_CURRENT_LIST_DIR}/linux.cmake")
