# SPDX-License-Identifier: Apache-2.0
name: Vehicle sharing, with revocation
question: >
  Shared vehicles at a depot report over Bluetooth Mesh. Two are stolen and revoked, one forges and one replays. How soon
  are they shut out, and what does a long list of revoked members cost anonymous reports?

scheme: [none, cls, gsc]
topology: {shape: random, sensors: 24, relays: 4, spacing: 15 m}
link: {type: mesh, range: 40 m, ttl: 3, sleep: no}
traffic: {period: 5 min, payload: 16 B}
misbehaving: {revoked: 2, forgers: 1, replayers: 1}
bulletin: {at: 10 min, also_revoked: [0, 14]}
battery: 10 Ah
duration: 40 min
seeds: 3
