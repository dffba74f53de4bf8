# SPDX-License-Identifier: Apache-2.0
name: A scheme of your own
question: Would these two, as their sizes and times are declared here, beat ours?

schemes:
  short-signature: {overhead: 70 B, protect: 12 ms, check: 40 ms}
  light-handshake:
    overhead: 12 B
    protect: 0.3 ms
    check: 0.3 ms
    handshake: {first: 40 B, second: 56 B, third: 16 B, sensor: 30 ms, gateway: 30 ms}

scheme: [cls, short-signature, cls-session, light-handshake]
topology: {shape: line, sensors: 6, relays: 2, spacing: 20 m}
traffic: {period: 1 min, payload: 16 B, readings_per_session: 10}
duration: 30 min
