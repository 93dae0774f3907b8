# 32-bit Arm Linux, with Debian's cross compiler. Programs run under qemu-user.
set(CMAKE_SYSTEM_PROCESSOR arm)
set(clutch_triplet arm-linux-gnueabihf)
include("${CMAKE_CURRENT_LIST_DIR}/linux.cmake")
