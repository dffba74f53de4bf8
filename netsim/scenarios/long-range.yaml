# SPDX-License-Identifier: Apache-2.0
name: Long range
question: >
  Forty soil sensors report 16 bytes an hour over LoRaWAN, from up to 3 km away. The farthest have frames of 51 bytes.
  Which schemes fit such a link?

scheme: [none, cls, cls-compact, cls-session]
topology: {shape: random, sensors: 40, spacing: 650 m}
link: lorawan
traffic: {period: 1 h, payload: 16 B}
battery: 2400 mAh
duration: 3 d
seeds: 3
