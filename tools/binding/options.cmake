# SPDX-License-Identifier: Apache-2.0

# The package holds every suite. It refuses the insecure ones until a program asks for them, and
# warns then, so the library's own warning at start is left out.
foreach(name INSECURE_RESEARCH CLS_P160 CLS_P192 CLS_P384 PQID_MLDSA65 PQID_FALCON512
             PQID_SPHINCS128S PQID_MLKEM512 CID LPQS LPQS_P751 LPQS_P1019 LPQS_P1533)
  option(CONFIG_IOE_${name} "" ON)
endforeach()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Lets the compiler inline across our own functions, as it does in a static library.
add_compile_options(-fno-semantic-interposition)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
set(PYTHON_EXECUTABLE ${Python_EXECUTABLE})

# Sources come from a west workspace around this checkout, or else as `make deps` gets them.
find_program(IOE_WEST west)
foreach(name relic mldsa-native mlkem-native pqclean)
  string(TOUPPER IOE_${name}_DIR variable)
  string(REPLACE - _ variable ${variable})
  if(DEFINED ${variable} OR EXISTS ${PROJECT_SOURCE_DIR}/.deps/${name})
    continue()
  endif()
  set(folder "")
  if(IOE_WEST)
    # pip's PYTHONPATH hides the packages of its own environment, where west may be.
    execute_process(
      COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH ${IOE_WEST} list -f {posixpath} ${name}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  if(IS_DIRECTORY "${folder}")
    set(${variable} ${folder} CACHE PATH "")
    continue()
  endif()
  execute_process(COMMAND make .deps/${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    RESULT_VARIABLE result)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "The sources of ${name} could not be downloaded, which takes make and "
      "Cargo. Install those, or give pip a copy: -C cmake.define.${variable}=<folder>")
  endif()
endforeach()
