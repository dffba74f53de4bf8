# SPDX-License-Identifier: Apache-2.0

# Link-time inlining would undo the libraries' barriers against branches, and would move their
# secrets into frames that the wrappers do not clear.
set(IOE_PQ_OPTIONS -fno-lto)
# The Cortex-M3's long multiplies are not constant-time. As code for the M0, each long product is a
# call of the routine in arch/portable/multiply.c.
if(CONFIG_CPU_CORTEX_M3)
  list(APPEND IOE_PQ_OPTIONS -mcpu=cortex-m0)
endif()

# Sets `variable` to the sources of a west project, which must hold `file`.
function(ioe_find_pq_library variable project file)
  ioe_find_west_project(${variable} ${project})
  # The repositories of mldsa-native and mlkem-native keep in a folder what their crate has alone.
  string(REPLACE -native /src inner ${project})
  foreach(folder "${${variable}}/${inner}" "${${variable}}")
    if(EXISTS "${folder}/${file}")
      set(${variable} ${folder} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR
    "CONFIG_IOE_PQID needs ${project}. Import the project \"${project}\" from ioe-crypto's "
    "west.yml and run \"west update\", or run \"make deps\" for a standalone build, or set "
    "${variable} to its sources.")
endfunction()

# Each parameter set is one file of ours, which includes the library's sources.
function(ioe_pq_standard name)
  string(TOUPPER ${name} upper)
  set(sources "")
  foreach(level ${ARGN})
    if(CONFIG_IOE_PQID_${upper}${level})
      list(APPEND sources ${CMAKE_CURRENT_SOURCE_DIR}/${name}/${name}${level}.c)
    endif()
  endforeach()
  if(NOT sources)
    return()
  endif()
  ioe_find_pq_library(IOE_${upper}_NATIVE_DIR ${name}-native context.h)
  target_sources(ioe PRIVATE ${sources})
  set_source_files_properties(${sources} TARGET_DIRECTORY ioe PROPERTIES
    COMPILE_OPTIONS "${IOE_PQ_OPTIONS};-isystem;${IOE_${upper}_NATIVE_DIR}")
  if(CONFIG_IOE_ARITH_CORTEX_M)
    ioe_generated_source(${name}_cortex_m.S)
  endif()
endfunction()

ioe_pq_standard(mldsa 44 65)
ioe_pq_standard(mlkem 512 768)
if(CONFIG_IOE_PQID_FALCON512 OR CONFIG_IOE_PQID_SPHINCS128S)
  ioe_find_pq_library(IOE_PQCLEAN_DIR pqclean crypto_sign)
  add_subdirectory(pqclean)
endif()
