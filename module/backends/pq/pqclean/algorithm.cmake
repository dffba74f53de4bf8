# SPDX-License-Identifier: Apache-2.0

# Writes a header that turns each PQCLEAN_<NAME>_CLEAN_x into ioe_pqclean_<name>_x, so that an
# application can link its own PQClean.
function(ioe_rename_pqclean header folder)
  get_filename_component(name ${folder} DIRECTORY)
  get_filename_component(name ${name} NAME)
  string(REPLACE "-" "" name ${name})
  string(TOUPPER PQCLEAN_${name}_CLEAN_ prefix)
  set(symbol "(${prefix}|SPX_NAMESPACE\\()([A-Za-z0-9_]+)")

  file(GLOB files ${folder}/*.[ch])
  # Its other names are macros.
  list(REMOVE_ITEM files ${folder}/api.h)
  set(renames "")
  foreach(file ${files})
    file(READ ${file} text)
    string(REGEX MATCHALL ${symbol} found "${text}")
    list(FILTER found EXCLUDE REGEX "CRYPTO_|_H$")
    list(TRANSFORM found REPLACE ${symbol} "#define ${prefix}\\2 ioe_pqclean_${name}_\\2\n")
    list(APPEND renames ${found})
  endforeach()
  list(REMOVE_DUPLICATES renames)
  list(JOIN renames "" renames)
  file(CONFIGURE OUTPUT ${header} CONTENT "${renames}")
endfunction()

# Adds PQClean's portable code for one algorithm, and our WRAPPERS around it. FAMILY selects a part
# of common/randombytes.h. OPTIONS go to PQClean's files.
function(ioe_pqclean_algorithm folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FAMILY "WRAPPERS;OPTIONS")
  get_filename_component(folder ${IOE_PQCLEAN_DIR}/${folder}/clean ABSOLUTE)
  if(NOT EXISTS ${folder}/api.h)
    message(FATAL_ERROR
      "ioe-crypto needs the revision of PQClean in its west.yml, but IOE_PQCLEAN_DIR lacks "
      "${folder}.")
  endif()
  list(GET arg_WRAPPERS 0 name)
  get_filename_component(name ${name} NAME_WE)
  set(names ${CMAKE_CURRENT_BINARY_DIR}/${name}_names.h)
  ioe_rename_pqclean(${names} ${folder})

  set(options ${IOE_PQ_OPTIONS} -include ${names} -iquote ${CMAKE_CURRENT_SOURCE_DIR}/common
    -isystem ${IOE_PQCLEAN_DIR})
  list(TRANSFORM arg_WRAPPERS PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set_source_files_properties(${arg_WRAPPERS} TARGET_DIRECTORY ioe PROPERTIES
    COMPILE_OPTIONS "${options}")

  file(GLOB sources ${folder}/*.c)
  # GCC 12.2 for Arm takes an address that it builds in Falcon's key generation for a null access,
  # and concludes that the function has no effect. No key is then ever found.
  list(APPEND options -fno-delete-null-pointer-checks)
  list(APPEND options -w -DIOE_PQCLEAN_${arg_FAMILY} ${arg_OPTIONS})
  set_source_files_properties(${sources} TARGET_DIRECTORY ioe PROPERTIES
    COMPILE_OPTIONS "${options}")

  target_sources(ioe PRIVATE ${arg_WRAPPERS} ${sources})
endfunction()
