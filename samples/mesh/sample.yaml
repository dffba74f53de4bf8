sample:
  name: ioe-crypto over Bluetooth Mesh
  description: Sensors, a relay and a gateway exchange readings, anonymous reports and bulletins
common:
  tags: ioe
tests:
  # Five nodes, two of them two hops from the gateway.
  ioe.mesh.network:
    platform_type: [sim]
    extra_args: WITH_TEST_COMMANDS=y
    extra_configs: &provisioner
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
  # A fleet's life, with `ioe gateway` and up to four nodes in Renode.
  ioe.fleet.up_and_down:
    <<: &story
      platform_type: [sim]
      harness: ctest
      timeout: 2400
    extra_args: STORY=up_and_down
  ioe.fleet.least_privilege:
    <<: *story
    extra_args: STORY=least_privilege
  ioe.fleet.theft:
    <<: *story
    extra_args: STORY=theft
  ioe.fleet.expiry:
    <<: *story
    extra_args: STORY=expiry
  ioe.fleet.new_keys:
    <<: *story
    extra_args: STORY=new_keys
  ioe.fleet.replays:
    <<: *story
    extra_args: STORY=replays
  ioe.fleet.floods:
    <<: *story
    extra_args: STORY=floods
  ioe.fleet.large_fleet:
    <<: *story
    extra_args: STORY=large_fleet
  # The same with pqid alone, over one hop, since a relay would double the emulator's work.
  # A mixed fleet does not fit this sample's RAM, so only the host's tests run one.
  ioe.fleet.pqid.up_and_down:
    <<: &pqid_story
      <<: *story
      extra_overlay_confs: [post_quantum.conf, ../../tests/zephyr/fleet/pqid.conf]
      extra_dtc_overlay_files: [socs/nrf52840.overlay, ../post_quantum/socs/nrf52840.overlay]
    extra_args: STORY=up_and_down
  ioe.fleet.pqid.least_privilege:
    <<: *pqid_story
    extra_args: STORY=least_privilege
  ioe.fleet.pqid.theft:
    <<: *pqid_story
    extra_args: STORY=theft
  ioe.fleet.pqid.expiry:
    <<: *pqid_story
    extra_args: STORY=expiry
  ioe.fleet.pqid.new_keys:
    <<: *pqid_story
    extra_args: STORY=new_keys
  ioe.fleet.pqid.replays:
    <<: *pqid_story
    extra_args: STORY=replays
  ioe.fleet.pqid.floods:
    <<: *pqid_story
    extra_args: STORY=floods
  ioe.fleet.pqid.large_fleet:
    <<: *pqid_story
    extra_args: STORY=large_fleet
  # Times the stack, for the ns-3 model.
  ioe.mesh.model:
    <<: *story
    extra_args: STORY=model
  # samples/mesh_sensor.
  ioe.mesh.small:
    <<: *story
    extra_args: STORY=small
    extra_configs: *provisioner
  # Long messages, a renewal and a login through outages. It prints the manual's times, but that of
  # a broadcast is for the default of the first option below, and is 66 s without retransmissions.
  ioe.mesh.post_quantum:
    <<: *story
    extra_args:
      - EXTRA_CONF_FILE=post_quantum.conf
      - EXTRA_DTC_OVERLAY_FILE=../post_quantum/socs/nrf52840.overlay
      - STORY=post_quantum
    # Renode's radio loses nothing by itself, and these shorten the broadcasts.
    extra_configs:
      - CONFIG_BT_MESH_SAR_TX_MULTICAST_RETRANS_COUNT=0
      - CONFIG_IOE_MESH_GROUP_ROUNDS=1
  ioe.mesh.sensor_of_2000:
    platform_allow: nrf52840dk/nrf52840
    extra_args: EXTRA_CONF_FILE=sensor.conf
    build_only: true
  # An IV Update, after the bridge has heard 2,000 senders.
  ioe.mesh.bridge_of_2000:
    <<: *story
    extra_args:
      - EXTRA_CONF_FILE=bridge.conf
      - STORY=iv_update
    extra_configs:
      - CONFIG_BT_MESH_IV_UPDATE_TEST=y
