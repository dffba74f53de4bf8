sample:
  name: ioe-crypto in a shared vehicle
  description: A vehicle unlocks for a member's smart card, without learning whose it is
common:
  tags: ioe
  platform_type: [native, sim]
  harness: console
  harness_config:
    type: multi_line
    ordered: true
    regex:
      - "driver-1 taps: unlocked for a member"
      - "driver-2 taps: unlocked for a member"
      - "A recorded answer: stays locked, forged or altered"
      - "The manager traces the disputed trip to driver-2"
      - "driver-2 taps: stays locked, sender is revoked"
      - "driver-1 taps: unlocked for a member"
tests:
  ioe.vehicle: {}
  ioe.vehicle.small:
    extra_configs:
      - CONFIG_IOE_GSC_SMALL=y
