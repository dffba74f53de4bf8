# SPDX-License-Identifier: Apache-2.0

# A standalone build takes its options, with their defaults and consequences, from Kconfig's files.

include(CheckCSourceCompiles)
include(CMakeDependentOption)
check_c_source_compiles("
  #if !__ARM_FEATURE_SIMD32 || __ARM_ARCH_ISA_THUMB < 2
  #error
  #endif
  int main(void) { return 0; }" CONFIG_IOE_CPU_HAS_UMAAL)
check_c_source_compiles("
  #if __ARM_ARCH_PROFILE != 'M'
  #error
  #endif
  int main(void) { return 0; }" CONFIG_IOE_CPU_HAS_THUMB)
check_c_source_compiles("
  #if __riscv_xlen != 32 || !defined(__riscv_mul) || defined(__riscv_32e)
  #error
  #endif
  int main(void) { return 0; }" CONFIG_IOE_CPU_HAS_RV32IM)
check_c_source_compiles("int main(void) { return __ARM_ARCH_7M__; }" CONFIG_CPU_CORTEX_M3)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "avr")
  include(${CMAKE_CURRENT_LIST_DIR}/avr_options.cmake)
endif()

set(IOE_LIMB_BITS "" CACHE STRING "32 or 64; empty follows the pointer size")
set(IOE_RELIC_DIR ${PROJECT_SOURCE_DIR}/.deps/relic CACHE PATH "RELIC 0.6.0 sources")
set(IOE_MLDSA_NATIVE_DIR ${PROJECT_SOURCE_DIR}/.deps/mldsa-native CACHE PATH "mldsa-native sources")
set(IOE_MLKEM_NATIVE_DIR ${PROJECT_SOURCE_DIR}/.deps/mlkem-native CACHE PATH "mlkem-native sources")
set(IOE_PQCLEAN_DIR ${PROJECT_SOURCE_DIR}/.deps/pqclean CACHE PATH "PQClean sources")
set(IOE_MBEDTLS_DIR ${PROJECT_SOURCE_DIR}/.deps/mbedtls CACHE PATH "Mbed TLS 3.6 sources")
check_c_source_compiles("
  #include <cet.h>
  int main(void) { return __x86_64__ + __LP64__ + __ELF__; }" IOE_IS_X86_64)
cmake_dependent_option(IOE_ADX "Add kernels for processors with ADX" ON IOE_IS_X86_64 OFF)
option(IOE_BUILD_PROGRAMS "Build the samples, tests and benchmark" OFF)
option(IOE_BUILD_PEERS "Build the libraries that the benchmark compares against" OFF)
option(IOE_BUILD_UNO "Build the Uno sample and its tests, or what this target adds to them" OFF)
option(IOE_BUILD_PYTHON "Build the C core of the Python package" OFF)

# Here all that is fit for use is on by default.
set(given "")
foreach(name CLS CLS_HANDSHAKE GSC BLS IDKA PQID BULLETIN READING RENEWAL BRIDGE FRAGMENT CARD)
  list(APPEND given IOE_${name}=PREFERRED)
endforeach()
get_cmake_property(variables VARIABLES)
list(FILTER variables INCLUDE REGEX "^CONFIG_IOE_")
foreach(variable ${variables})
  string(REPLACE CONFIG_ "" name ${variable})
  if(name MATCHES "_ROUNDS$")
    list(APPEND given ${name}=${${variable}})
  elseif(${variable})
    list(APPEND given ${name}=ON)
  else()
    list(APPEND given ${name}=OFF)
  endif()
endforeach()

set(kconfigs . schemes transport card backends arch)
list(TRANSFORM kconfigs REPLACE ".+" "${PROJECT_SOURCE_DIR}/module/\\0/Kconfig")
set(reader ${PROJECT_SOURCE_DIR}/tools/generate/options.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kconfigs} ${reader})
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${reader} ${kconfigs} -- ${given}
  OUTPUT_VARIABLE settings COMMAND_ERROR_IS_FATAL ANY)
cmake_language(EVAL CODE "${settings}")

if(NOT CONFIG_IOE)
  message(FATAL_ERROR "No scheme is on. Set one, such as CONFIG_IOE_CLS.")
endif()
if(IOE_CURVE_MBEDTLS=ON IN_LIST given AND NOT CONFIG_IOE_CLS)
  message(FATAL_ERROR "CONFIG_IOE_CURVE_MBEDTLS needs CONFIG_IOE_CLS.")
endif()

# The fleet core, with all its roles, wherever there is an operating system to run it on.
if(NOT CMAKE_CROSSCOMPILING AND CONFIG_IOE_BULLETIN AND CONFIG_IOE_READING AND CONFIG_IOE_RENEWAL
   AND CONFIG_IOE_CLS AND CONFIG_IOE_GSC_VERIFY)
  foreach(name HOST LEDGER SERVICE_GATEWAY SERVICE_EXPORT)
    set(CONFIG_IOE_${name} ON)
  endforeach()
endif()

# What autoconf.h is to Zephyr: a macro for each option that is on.
get_cmake_property(variables VARIABLES)
list(FILTER variables INCLUDE REGEX "^CONFIG_IOE_")
list(REMOVE_DUPLICATES variables)
set(IOE_DEFINITIONS "")
foreach(option ${variables})
  if(${option} MATCHES "^[1-9][0-9]*$")
    list(APPEND IOE_DEFINITIONS ${option}=${${option}})
  elseif(${option})
    list(APPEND IOE_DEFINITIONS ${option}=1)
  endif()
endforeach()
