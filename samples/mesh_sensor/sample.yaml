sample:
  name: A Mesh sensor in 64 KB
  description: Readings, bulletins and renewal on an nRF52832. The scenario ioe.mesh.small runs it.
tests:
  ioe.mesh.nrf52832:
    tags: ioe
    platform_allow: nrf52dk/nrf52832
    build_only: true
