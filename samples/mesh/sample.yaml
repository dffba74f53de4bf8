sample:
  name: ioe-crypto over Bluetooth Mesh
  description: Sensors, a relay and a gateway exchange readings, anonymous reports and bulletins
common:
  tags: ioe
tests:
  ioe.mesh.network:
    platform_type: [sim]
    extra_args: WITH_TEST_COMMANDS=y
    extra_configs:
      - CONFIG_BT_MESH_PROVISIONER=y
      - CONFIG_BT_MESH_CDB=y
      # A provisioner stores a new node's key on this thread.
      - CONFIG_BT_MESH_ADV_STACK_SIZE=3072
    harness: ctest
    timeout: 2400
  ioe.mesh.board:
    platform_allow:
      - nrf52840dk/nrf52840
    build_only: true
