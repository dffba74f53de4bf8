# SPDX-License-Identifier: Apache-2.0
"""What the names in the benchmark's tables stand for. docs/generated/legend.md shows these."""

COLUMNS = {
    "op": "The operation, which is one whole public call unless a row below says otherwise",
    "cycles*": "Modelled cycles with no wait states. `M cycles*` is in millions.",
    "on flash*": "The same, with the waits for an nRF52840's flash",
    "ms*": "Those cycles at the chip's clock, with any wait for random bytes",
    "mJ*": "The processor's energy in that time, at an assumed current",
    "stack": "The deepest stack in bytes, with what a call that takes a secret clears",
    "secret, public": "The bytes of the records that the call writes",
    "flash": "What the calls add to a bare-metal image, in bytes. On the ATmega328P, it is the "
    "whole program in which the call ran, less an idle one.",
    "characters": "Those on the card's line, counted in Renode. Each takes 12 bits, and those of "
    "the answer to reset go at 9,600 bits a second.",
    "ms of waiting*": "For that line, and for erasing a page of flash and writing eight words",
    "memory": "A stack is that of the deepest call. For `cls` that leaves out the optional "
    "handshake, and for `pqid` it is a provider's answer to a hello.",
    "An implementation's name": "Its millions of cycles, and how many times ours that is. "
    "A dash is an operation that it does not have.",
}

IMPLEMENTATIONS = {
    "ioe": "This library, as it builds by default",
    "ioe-small-table": "With `CONFIG_IOE_CLS_TABLE_SMALL`: 1.5 KB of multiples for P-256, not 10",
    "ioe-fast-table": "With `CONFIG_IOE_CLS_TABLE_FAST`: 17 KB of them",
    "ioe-small-sender": "With `CONFIG_IOE_GSC_SMALL`",
    "ioe-portable": "With its kernels in C",
    "ioe-mbedtls": "On its Mbed TLS and PSA backends",
    "ioe-one-core": "`ioe gateway` on one core of the host, where `ioe` has both",
    "p256-cortex-m4": "ECDSA from P256-Cortex-M4, with our SHA-256",
    "mbedtls": "ECDSA from Mbed TLS 3.6.6, with its assembly and NIST reduction",
    "micro-ecc": "ECDSA from micro-ecc",
    "openssl": "ECDSA from OpenSSL",
    "blst": "blst, verifying our own BLS signatures",
    "stock-relic": "RELIC 0.6.0, with portable Comba arithmetic and lazy reduction, and with "
    "neither precomputation nor exceptions",
}

# By patterns of the rows' names, as the shell has them.
ROWS = {
    "cls.p[13]*": "P-384, P-192, secp160r1 and SHA3-512 are from a build with no other scheme.",
    "cls.*.verify": "A first contact, with no cache. An ECDSA library checks two signatures, for "
    "the message and for a minimal certificate, with uncompressed keys.",
    "cls.*.verify_and_cache": "Loading a verifier, and a first contact that fills its cache",
    "cls.*.verify_known": "A sender who is in that cache",
    "cls.*.sign_in_pieces": "A message in four pieces",
    "cls.*.sigma_*": "All of one party's calls in a handshake, up to the finished session",
    "*_batch_*": "The total for a batch of so many items. On the host, the rate is of items, and "
    "each is from another sender.",
    "pairing.*": "Operations on inputs that are already decoded, as are `sidh.*` and `csidh512.*`",
    "pairing.init": "The first read of RELIC's constant context",
    "pairing.g1_mul": "It is constant-time. Stock RELIC's nearest, `ep_mul_lwreg`, is not.",
    "gsc.*_32": "A message for 32 receivers",
    "gsc.trace": "A roster of one member",
    "gsc.revocation_entry": "A hundredth of what 100 revoked members add to `gsc.unsigncrypt`. "
    "For stock RELIC it is one multiplication and comparison.",
    "bls.*aggregate": "Ten signatures on one message",
    "idka.node": "All of the node's calls in a handshake, with hashing the server's identity to G2",
    "idka.server": "All of the server's calls in a handshake",
    "bulletin.*": "A bulletin of 100 revoked names, of which `bulletin.check` finds the last",
    "reading.*": "With a replay cache of 100 slots and no store",
    "aes128_*": "With the key's set-up, which the hashes' rows also include",
    "aes128_cbc.*": "No scheme uses CBC, but Fares et al. time it. Only PSA's AES can decrypt.",
    "*_per_kib": "What each further KiB of message adds. On the Cortex-M4 it is a quarter of what "
    "4 KiB add to 64 bytes. The ATmega328P has no room for that, so its rows are scaled from two "
    "more blocks. `cls` and `pqid` hash a message once to sign it, and once to verify it.",
    "pqid.*": "With ML-KEM-768, unless the name says otherwise. ML-DSA's signing and Falcon's key "
    "generation try until they succeed, so one call can take several times its row.",
    "pqid.mldsa*": "ML-DSA keeps no matrix in RAM, and expands it again for each attempt, so most "
    "of a signature's time is Keccak's. Each comes from a build with no larger suite, since a "
    "provider's stack holds the longest hello of its build.",
    "lpqs.*": "128 rounds on SIDH, which is **broken**. Only p503 is built for the Cortex-M4.",
    "core.*": "One block of the engine, counted on its RTL in Verilator. The engine's other rows "
    "add the processor's modelled cycles, two clocks for each transfer and the engine's clocks, "
    "during which the processor does nothing. No lock or interrupt is counted.",
    "card.*": "All that the card does for one message, from its reset through SELECT and VERIFY "
    "to the last GET RESPONSE, with decoding and checking the receivers' keys",
    "card.signcrypt": "64 bytes for one receiver. Its RAM is the firmware's variables and its "
    "deepest stack, on painted memory in Renode.",
    "card.receivers_*": "The paper's 8 bytes, for so many receivers",
    "gateway.*": "The whole of `ioe gateway` by the clock, from the first byte of a backlog of "
    "addressed lines until every result is on the disk",
    "fleet.*": "The `ioe` command on a fleet of that size, on both cores and from start to exit, "
    "with the passphrase's stretching and every write. The bulletin stays within 1,024 bytes.",
    "fleet.*.enrol": "Making each device's keys in `cls`, `gsc`, `idka` and `pqid`, with its file",
    "fleet.*.trace": "A search of the whole roster",
    "fleet.*.signed": "`ioe gateway` on 1,000 readings of 64 bytes, each from another device",
    "fleet.*.anonymous*": "The same with `gsc`. The gateway tries the id of each member who is "
    "revoked in this period on every report, so those have rows of their own.",
}
