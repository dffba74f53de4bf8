# The dot hides this from Twister 4.0, which cannot read it.
identifier: nrf52840dk_engine
name: nRF52840 DK with the engine, in Renode
type: sim
arch: arm
ram: 256
flash: 1024
toolchain:
  - zephyr
  - gnuarmemb
simulation:
  - name: renode
    exec: renode
testing:
  timeout_multiplier: 4
  only_tags:
    - ioe_engine
vendor: nordic
