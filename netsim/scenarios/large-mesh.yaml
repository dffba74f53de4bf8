# SPDX-License-Identifier: Apache-2.0
name: A mesh of 1,000 nodes
question: Can 30 relays and ten gateways carry a signed reading from every node every five minutes?

scheme: cls
topology:
  - {shape: grid, sensors: 96, relays: 3, gateways: 1, spacing: 10 m}
  - {shape: grid, sensors: 384, relays: 12, gateways: 4, spacing: 10 m}
  - {shape: grid, sensors: 960, relays: 30, gateways: 10, spacing: 10 m}
link: {type: mesh, range: 60 m, ttl: 3, sleep: no}
traffic: {period: 5 min, payload: 8 B}
duration: 10 min
seeds: 1
