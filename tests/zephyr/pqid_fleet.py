# SPDX-License-Identifier: Apache-2.0
"""An authority with ML-DSA-44 alone, whose bulletins are as long as a device takes."""

import time

from ioe import Identity, Policy, bulletin, login
from ioe._device import flash_image
from ioe._device.partition import Partition
from ioe._device.settings_stores import STORES

MESSAGE_MAX = 8960
ISSUER, LOGIN_KEY, LOGIN_AUTHORITY = 3, 11, 12


class Fleet:
    def __init__(self):
        self.master_key, self.authority = login.setup()
        _, self.provider = login.provider_keygen(self.master_key, Identity(b"provider"))
        self.bulletin_key, self.issuer = bulletin.keygen(login.Suite.MLDSA44_MLKEM768)

    def keys_of(self, identity):
        """By handle."""
        pending, request = login.request(self.provider, identity)
        key = login.accept(pending, login.issue(self.master_key, request, identity))
        return {ISSUER: self.issuer, LOGIN_KEY: key, LOGIN_AUTHORITY: self.authority}

    def longest_bulletin(self, number, revoked):
        """That identity comes last."""

        def issue(names):
            policy = Policy(int(time.time()))
            for each in (*map(Identity, names), revoked):
                policy.revoke(each)
            return bulletin.issue(self.bulletin_key, policy, number)

        # An entry is 7 bytes longer than its name.
        count, rest = divmod(MESSAGE_MAX - len(issue([])), 7 + 8)
        made = issue(b"%08d" % i + b"x" * rest * (i == 0) for i in range(count))
        assert len(made) == MESSAGE_MAX
        return made

    def flash_image(self, identity, held_bulletin, address, size):
        """In Intel HEX, for NVS in sectors of 4 KB."""
        contents = flash_image.Contents(self.keys_of(identity), held_bulletin, is_locked=True)
        image = flash_image.build(Partition(STORES["nvs"], size, 4096, 4), contents)
        return flash_image.to_hex(image, address)
