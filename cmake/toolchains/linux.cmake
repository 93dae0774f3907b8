# What the Linux toolchains share. Each sets CMAKE_SYSTEM_PROCESSOR and clutch_triplet first.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${clutch_triplet}-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR} -L /usr/${clutch_triplet})
set(CMAKE_FIND_ROOT_PATH /usr/${clutch_triplet})
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
