common:
  tags: ioe
  timeout: 300
  platform_type: [sim]
tests:
  ioe.engine.driver:
    tags: ioe_engine
    filter: CONFIG_BOARD_NRF52840DK_ENGINE
  # Its devicetree has an engine, and its machine has none.
  ioe.engine.missing:
    filter: CONFIG_BOARD_NRF52840DK_RENODE
    extra_dtc_overlay_files:
      - ../../../boards/nrf52840dk_engine/engine.overlay
