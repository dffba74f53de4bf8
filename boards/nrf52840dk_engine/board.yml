board:
  name: nrf52840dk_engine
  full_name: nRF52840 DK with the engine, in Renode
  vendor: nordic
  socs:
    - name: nrf52840
