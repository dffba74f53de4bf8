# SPDX-License-Identifier: Apache-2.0

# Toolchain file for an 8-bit AVR. IOE_CPU names the chip.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR avr)
set(CMAKE_C_COMPILER avr-gcc)
set(CMAKE_ASM_COMPILER avr-gcc)
# These two can index an archive of link-time objects.
set(CMAKE_AR avr-gcc-ar)
set(CMAKE_RANLIB avr-gcc-ranlib)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES IOE_CPU)
set(CMAKE_EXECUTABLE_SUFFIX_C .elf)

set(IOE_CPU atmega328p CACHE STRING "GCC's name for the chip")
set(CMAKE_C_FLAGS_INIT "-mmcu=${IOE_CPU} -mrelax -ffunction-sections -fdata-sections")
set(CMAKE_ASM_FLAGS_INIT "-mmcu=${IOE_CPU} -mrelax")
