# SPDX-License-Identifier: Apache-2.0

# Toolchain file for Debian's armhf. Its GCC cannot be installed beside gcc-multilib, which
# Zephyr's native_sim needs, so Clang compiles for its assembler, linker and libraries.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR arm)
find_program(CMAKE_C_COMPILER NAMES clang-14 clang REQUIRED)
set(CMAKE_ASM_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_C_COMPILER_TARGET arm-linux-gnueabihf)
set(CMAKE_ASM_COMPILER_TARGET arm-linux-gnueabihf)
set(CMAKE_ASM_FLAGS_INIT -fno-integrated-as)
set(CMAKE_EXECUTABLE_SUFFIX_C .elf)
