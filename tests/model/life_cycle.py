# SPDX-License-Identifier: Apache-2.0
"""The tree of revoked names, terms, periods and the order of announcements."""

from dataclasses import dataclass

from model import cls, gsc, transport
from model.bls12_381 import ORDER, g, g2
from model.wire import Domain, fields_of, record, require

H = Domain("tree", None)
PROOF, TERM, PERIODS, PERIOD_GROUP = 0x6D, 0x6F, 0x27, 0x2C
TERM_ENTRY, TREE_ENTRY, GATEWAYS_ENTRY, HIDDEN_ENTRY, LISTS_ENTRY = range(3, 8)
LOWEST, HIGHEST = bytes(16), b"\xff" * 16


def key_of(name):
    return H.hash("name", name)[:16]


def gaps(revoked):
    """`revoked` has each name's generation. A gap is its low key and generation, and its high."""
    lows = sorted(key_of(name) + generation.to_bytes(4) for name, generation in revoked.items())
    highs = [low[:16] for low in lows] + [HIGHEST]
    return [low + high for low, high in zip([LOWEST + bytes(4), *lows], highs, strict=True)]


def _split(count):
    """As in RFC 6962: the largest power of two below it."""
    return 1 << (count - 1).bit_length() - 1


def root(leaves):
    if len(leaves) == 1:
        return H.hash("gap", leaves[0])
    k = _split(len(leaves))
    return H.hash("node", root(leaves[:k]), root(leaves[k:]))


def _path(leaves, index):
    """From the leaf up: whether each sibling is on the left, and its hash."""
    if len(leaves) == 1:
        return []
    k = _split(len(leaves))
    if index < k:
        return [*_path(leaves[:k], index), (False, root(leaves[k:]))]
    return [*_path(leaves[k:], index - k), (True, root(leaves[:k]))]


def proof(revoked, name):
    leaves = gaps(revoked)
    index = max(i for i, leaf in enumerate(leaves) if leaf[:16] <= key_of(name))
    path = _path(leaves, index)
    sides = sum(is_left << level for level, (is_left, _) in enumerate(path))
    return record(PROOF, leaves[index], sides.to_bytes(4), *(sibling for _, sibling in path))


def term(random, signing_key, number, issuer, root_issuer):
    S = cls.suite_of(signing_key)
    d, PK = fields_of(transport.BULLETIN_KEY, signing_key, S.scalar, S.point)
    keys = (fields_of(transport.ISSUER, each, S.point)[0] for each in (issuer, root_issuer))
    body = S.record(TERM, number.to_bytes(4), *keys)
    return body + S.prove(random, d, 0, PK, cls.BULLETIN, b"", body)


def _period_secret(s, period):
    return gsc.H.scalar("period", s, period.to_bytes(4))


def period_group(manager_key, period):
    s, P = fields_of(gsc.MANAGER_KEY, manager_key, gsc.SCALAR, gsc.G2)
    point = (g2 ** _period_secret(s, period)).encode()
    return record(PERIOD_GROUP, gsc.H.expand(8, "fingerprint", P), period.to_bytes(4), point)


def period_id(seed, period):
    return gsc.H.scalar("period id", seed, period.to_bytes(4))


def periods(manager_key, member_key, first, count):
    s, P = fields_of(gsc.MANAGER_KEY, manager_key, gsc.SCALAR, gsc.G2)
    lasting_id, _, _ = fields_of(gsc.MEMBER_KEY, member_key, gsc.SCALAR, gsc.G1, gsc.G2)
    seed = gsc.H.hash("periods", s, lasting_id)
    credentials = (
        (g ** pow(_period_secret(s, each) + period_id(seed, each), -1, ORDER)).encode()
        for each in range(first, first + count)
    )
    fingerprint = gsc.H.expand(8, "fingerprint", P)
    return record(PERIODS, fingerprint, first.to_bytes(4), seed, *credentials)


def hidden(receiver_key, number, issued, index, member):
    """Either way round."""
    place = b"".join(each.to_bytes(4) for each in (number, issued, index))
    pad = gsc.H.expand(40, "hidden", receiver_key, place)
    return bytes(a ^ b for a, b in zip(member, pad, strict=True))


@dataclass(frozen=True)
class Known:
    """What a sensor knows of one gateway."""

    epoch: int = 0
    bulletin: int = 0
    confirmed: int = 0

    def after(self, epoch, number, held):
        """An authentic announcement, at a sensor that holds that bulletin."""
        confirmed = max(self.confirmed, self.bulletin if self.bulletin <= held else 0)
        require(number >= confirmed)
        require(epoch >= self.epoch or number == held > confirmed)
        return Known(epoch, number, max(confirmed, min(number, held)))
