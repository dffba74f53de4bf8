# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources_ifdef(CONFIG_IOE_MESH link.c node.c peers.c receive.c send.c upkeep.c)
zephyr_library_sources_ifdef(CONFIG_IOE_MESH_BRIDGE serial.c)
zephyr_library_sources_ifdef(CONFIG_IOE_MESH_FORWARDER mix.c)

# Mesh's own headers include PSA's.
if(CONFIG_IOE_MESH AND CONFIG_MBEDTLS)
  target_link_libraries(ioe PUBLIC mbedTLS)
endif()
