# SPDX-License-Identifier: Apache-2.0

add_executable(residue residue.c)
target_link_libraries(residue PRIVATE board fixture measure)

function(add_inside_test name)
  add_executable(${name} ${name}.c)
  ioe_use_internals(${name})
  target_link_libraries(${name} PRIVATE board fixture measure)
endfunction()

if(CONFIG_IOE_ARITH_CORTEX_M AND CONFIG_IOE_PQID_MLDSA65 AND CONFIG_IOE_PQID_MLKEM512)
  add_inside_test(pq_calls)
  # It has its own copy of each parameter set, which tells it what is declassified.
  add_inside_test(pq_twins)
  file(GLOB parameter_sets ${PROJECT_SOURCE_DIR}/module/backends/pq/ml*/*.c)
  foreach(source ${parameter_sets})
    get_source_file_property(options ${source} TARGET_DIRECTORY ioe COMPILE_OPTIONS)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${options}")
  endforeach()
  target_sources(pq_twins PRIVATE ${parameter_sets})
  target_compile_definitions(pq_twins PRIVATE IOE_OWN_DECLASSIFY)
endif()

if(NOT CONFIG_IOE_GSC_VERIFY OR CONFIG_IOE_NEEDS_MBEDTLS)
  return()
endif()

add_inside_test(instruction_counts)
target_link_options(instruction_counts PRIVATE LINKER:--wrap=ioe_cls_check,--wrap=ioe_cls_device_point)

if(CONFIG_IOE_GSC_SMALL)
  add_inside_test(card_twins)
endif()
if(CONFIG_IOE_ENGINE)
  add_inside_test(engine)
endif()

if(CONFIG_IOE_ARITH_PORTABLE OR CONFIG_IOE_ENGINE)
  return()
endif()

add_inside_test(kernels)
if(CONFIG_IOE_ARITH_CORTEX_M)
  add_inside_test(loose_kernels)
  add_inside_test(symmetric)
endif()

# The smallest programs that use each part of the library, linked only to be weighed.
foreach(part NOTHING CLS CLS_ALL GSC_SEND GSC BLS IDKA PAIRING_ALL)
  add_executable(size_${part} size.c)
  target_compile_definitions(size_${part} PRIVATE ${part})
  target_link_libraries(size_${part} PRIVATE board)
endforeach()
