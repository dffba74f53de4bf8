board:
  name: nrf52840dk_renode
  full_name: nRF52840 DK in Renode
  vendor: nordic
  socs:
    - name: nrf52840
