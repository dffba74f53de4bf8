# SPDX-License-Identifier: Apache-2.0

# Twister's pytest harness does not run on Renode boards, so CTest starts pytest, in that folder of
# this one. Further arguments go to pytest.
macro(ioe_add_renode_test folder)
  enable_testing()
  add_test(NAME ${folder}
    COMMAND ${PYTHON_EXECUTABLE} -B -m pytest -x -s -v -p no:cacheprovider ${ARGN}
    WORKING_DIRECTORY ${IOE_ZEPHYR_TESTS}/${folder})
  set_tests_properties(${folder} PROPERTIES
    ENVIRONMENT IOE_ELF=${CMAKE_BINARY_DIR}/zephyr/zephyr.elf)
endmacro()

set(IOE_ZEPHYR_TESTS ${CMAKE_CURRENT_LIST_DIR})
