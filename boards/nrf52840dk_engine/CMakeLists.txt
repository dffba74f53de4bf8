# SPDX-License-Identifier: Apache-2.0

# Renode loads the RTL from here.
add_custom_target(ioe_engine_model ALL
  COMMAND ${PYTHON_EXECUTABLE} -B -m lab.engine.rtl ${APPLICATION_BINARY_DIR}/engine
  WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/../../tools
  VERBATIM
)
add_dependencies(zephyr ioe_engine_model)
