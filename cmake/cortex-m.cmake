# SPDX-License-Identifier: Apache-2.0

# Toolchain file for bare-metal Cortex-M. IOE_CPU names the core.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_ASM_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES IOE_CPU)
set(CMAKE_EXECUTABLE_SUFFIX_C .elf)

set(IOE_CPU cortex-m4 CACHE STRING "GCC's name for the core")
set(CMAKE_C_FLAGS_INIT "-mcpu=${IOE_CPU} -mthumb -ffunction-sections -fdata-sections")
set(CMAKE_ASM_FLAGS_INIT "-mcpu=${IOE_CPU} -mthumb")
