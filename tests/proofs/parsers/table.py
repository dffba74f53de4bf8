# SPDX-License-Identifier: Apache-2.0
"""Every proof of a parser: its harness, the real sources, the models, and a planted fault.

To add one, write a function prove_NAME in a harness here, give it a row, and run this module,
which rewrites the table in docs/proofs.md.
"""

import re

from lab.checkout import ROOT, replace_file
from proofs.parsers.cbmc import CHECKSUM, Fault, Proof

CLS = """schemes/random schemes/cls/authority schemes/cls/enrol schemes/cls/scheme schemes/cls/sign
    schemes/cls/suites schemes/cls/verify"""
PQID = """schemes/login/records schemes/login/scheme schemes/login/suites schemes/pqid/login
    schemes/pqid/signature"""
LOGIN = f"{PQID} schemes/random schemes/login/cache schemes/session/session"
POLICY = "schemes/policy schemes/policy_change schemes/revocation_tree"
STATEMENTS = f"{CLS} {PQID} transport/statement"
HANDSHAKE = "schemes/session/handshake schemes/session/session"
CLS_HANDSHAKE = f"{CLS} {HANDSHAKE} schemes/cls/handshake"
IDKA = f"schemes/random {HANDSHAKE} schemes/idka/scheme"
BULLETINS = f"""{CLS} {PQID} {POLICY} transport/bulletin transport/bulletin_cls
    transport/bulletin_pqid"""
MEMBER = "schemes/gsc/member schemes/gsc/period_member schemes/gsc/scheme"
GSC = f"{POLICY} {MEMBER} schemes/gsc/group schemes/gsc/receiver"

# Models.
CRYPTOGRAPHY = "symmetric curves pairing post_quantum"
WITHOUT_POLICY = f"{CRYPTOGRAPHY} policy replay"
WITH_POLICY = f"{CRYPTOGRAPHY} entries replay"

# Functions that a model replaces, although their files are there.
WALK = f"{CHECKSUM} ioe_policy_check_entries:any_check ioe_policy_next:any_entry"
OWN_PROOF = f"{CHECKSUM} write_proof:any_proof"
OWN_KEY = f"{CHECKSUM} ioe_login_begin:begin_with_good_key"
HELLO = f"{OWN_KEY} ioe_login_read_padded:any_padded"

CID = ("CONFIG_IOE_CID=1",)
SUITES = tuple(f"CONFIG_IOE_CLS_P{bits}=1" for bits in (160, 192, 384))
OWN_NAME = "this side's name has 64 bytes"
ONE_PEER = "a cache of 1 peer"
ONE_HELLO = "a cache of 1 hello"
OF_A_KIND = "{} entries of each kind"

# fmt: off
PROOFS = [
    Proof("records", "records", "The frame of any record", "", "",
          Fault("wire/record", "ioe_read(reader, 8)", "ioe_read(reader, 7)"), is_quick=True),
    Proof("checksum", "records", "A checksum", "", "",
          Fault("wire/record", "i < len; i++", "i <= len; i++"),
          longest=255, bound=255, unwind=258, replaced=""),
    Proof("identities", "records", "Names and identities", "", "",
          Fault("wire/identity", "len <= IOE_NAME_MAX;", "len <= 255;"), is_quick=True),
    Proof("points", "points", "Points and scalars",
          "backends/curve/encoding backends/scalar arch/portable/mp", "",
          Fault("backends/curve/encoding", "limbs, in + 1,", "limbs, in + 2,"), unwind=34),

    Proof("cls_keys", "cls", "Keys and authorities of `cls`", CLS, WITHOUT_POLICY,
          Fault("schemes/cls/sign", "*M = ioe_read(&reader, suite->point_size)",
                "*M = ioe_read(&reader, 1)")),
    Proof("cls_signatures", "cls", "Public keys and signatures of `cls`", CLS, WITHOUT_POLICY,
          Fault("schemes/cls/verify", "&reader, cls_signature_size(verifier->suite)",
                "&reader, verifier->suite->point_size"), within=ONE_PEER),
    Proof("cls_signatures-suites", "cls", "The same in all four suites", CLS, WITHOUT_POLICY,
          Fault("schemes/cls/verify", "claim->T + suite->point_size",
                "claim->T + suite->point_size + suite->id / 4"), within=ONE_PEER,
          defines=SUITES),
    Proof("cls_requests", "cls", "Requests to enrol", CLS, WITHOUT_POLICY,
          Fault("schemes/cls/authority", "&reader, requested->point_size", "&reader, 1")),
    Proof("cls_responses", "cls", "Responses to them", CLS, WITHOUT_POLICY,
          Fault("schemes/cls/enrol", "&reader, answered->scalar_size", "&reader, 1")),
    Proof("gsc_keys", "gsc", "Keys and periods of `gsc`", GSC, WITH_POLICY,
          Fault("schemes/gsc/period_member", "first >= span.count", "first > span.count")),
    Proof("idka_keys", "handshakes", "Keys of `idka`", f"{IDKA} schemes/idka/server",
          WITHOUT_POLICY, Fault("schemes/idka/node", "&node->D_A, D_A)", "&node->D_A, D_A + 5)")),
    Proof("bls", "gsc", "Keys and signatures of `bls`", "schemes/bls/verify", CRYPTOGRAPHY,
          Fault("schemes/bls/verify", "signature_len, IOE_BLS_SIGNATURE_SIZE", "signature_len, 47"),
          unwind=2),
    Proof("login_records", "logins", "Keys and other records of `pqid`", PQID, WITHOUT_POLICY,
          Fault("schemes/login/records", "record_len == 0", "false")),
    Proof("pqid_signatures", "logins", "Signatures of `pqid`", f"{PQID} schemes/pqid/sign",
          WITHOUT_POLICY,
          Fault("schemes/pqid/sign", "sigma = ioe_read(&reader, algorithm->signature_size)",
                "sigma = ioe_read(&reader, 1)")),

    Proof("entries", "entries", "The list of entries in a bulletin", POLICY, "",
          Fault("schemes/policy", "-= POLICY_ENTRY_HEADER_SIZE + value->len", "-= value->len"),
          bound=2, within="{} entries", unwind=4),
    Proof("bulletins", "bulletins", "Bulletins and terms", BULLETINS, WITH_POLICY,
          Fault("schemes/policy_change", "> state->capacity - state->own_len", "> state->capacity"),
          bound=2, within=OF_A_KIND, unwind=4, loops={"ioe_hash_add_fields": 6}, replaced=WALK),
    Proof("classical_bulletins", "bulletins", "A bulletin within another", BULLETINS, WITH_POLICY,
          Fault("transport/bulletin", " || signature.len == 0", ""),
          bound=2, within=OF_A_KIND, unwind=4, replaced=WALK),
    Proof("policy", "bulletins", "The entries in force", POLICY, WITH_POLICY,
          Fault("schemes/policy", "revoked.len == 4 + name.len", "revoked.len > 4"),
          bound=2, within=OF_A_KIND, unwind=4, replaced=WALK, is_quick=True),
    Proof("listed_keys", "bulletins", "A key that is added to them", POLICY, WITH_POLICY,
          Fault("schemes/policy_change", "role == IOE_KEY_AUTHORITY && key_len > 0 &&",
                "role == IOE_KEY_AUTHORITY &&"),
          bound=2, within=OF_A_KIND, unwind=4, replaced=WALK),
    Proof("hidden_members", "bulletins", "Those that are encrypted",
          f"{POLICY} schemes/gsc/scheme transport/hidden_members", WITH_POLICY,
          Fault("transport/hidden_members", "lists.len == 0 || ", ""),
          bound=2, within=OF_A_KIND, unwind=3, loops={"apply_pad": 41}, replaced=WALK,
          defines=("ENTRIES_IN_PLACE",)),
    Proof("proofs", "bulletins", "Proofs that a name is not revoked", POLICY, WITH_POLICY,
          Fault("schemes/revocation_tree", "others.len % HASH != 0 || ", ""),
          bound=1, unwind=3, loops={"ioe_tree_follow": 21}, replaced=WALK, is_quick=True),

    Proof("readings", "statements", "Signed readings", f"{STATEMENTS} transport/signed_reading",
          WITHOUT_POLICY,
          Fault("transport/signed_reading", "payload_len, parts.payload.len,", "payload_len, 0,"),
          within=ONE_PEER),
    Proof("compact_readings", "statements", "Compact readings",
          f"{CLS} schemes/cls/short transport/compact_reading", WITHOUT_POLICY,
          Fault("transport/compact_reading", "reading.len -= signature_size", "reading.len -= 1"),
          is_quick=True),
    Proof("anonymous_readings", "gsc", "Anonymous readings, as `gsc` messages",
          f"{GSC} transport/anonymous_reading", WITH_POLICY,
          Fault("schemes/gsc/group", "ioe_read_rest(&reader, IOE_AEAD_TAG_SIZE)",
                "ioe_read_rest(&reader, 0)"),
          bound=2, within="{0} receivers, and {0} revoked members", unwind=4,
          loops={"ioe_hash_add_fields": 12, "unwrap": 17}, replaced=WALK),
    Proof("announcements", "statements", "Announcements", f"{STATEMENTS} transport/epoch",
          WITHOUT_POLICY, Fault("transport/epoch", "IOE_TRY(reader.error);", "")),
    Proof("commands", "statements", "Commands", f"{STATEMENTS} transport/command", WITHOUT_POLICY,
          Fault("transport/command", "ioe_read(&reader, sizeof(*head))", "ioe_read(&reader, 12)")),

    Proof("renewal_requests", "cls", "Requests for renewal, under `cls`",
          f"{CLS} transport/renewal", WITHOUT_POLICY,
          Fault("transport/renewal", "IOE_FRAME_SIZE + name.len + asked", "name.len + asked")),
    Proof("pqid_renewal_requests", "statements", "The same under `pqid`",
          f"{STATEMENTS} schemes/policy_change transport/renewal_pqid", WITHOUT_POLICY,
          Fault("transport/renewal_pqid", "ioe_read(&reader, NUMBERS_SIZE)",
                "ioe_read(&reader, 5)")),
    Proof("parcels", "cls", "Parcels, under `cls`", f"{CLS} transport/parcel", WITHOUT_POLICY,
          Fault("transport/parcel", "&reader, IOE_AEAD_TAG_SIZE", "&reader, 15")),
    Proof("pqid_parcels", "logins", "The same under `pqid`", f"{PQID} transport/renewal_pqid",
          WITHOUT_POLICY,
          Fault("transport/renewal_pqid", "contents, contents_len, c.len,",
                "contents, contents_len, 0,"), replaced=OWN_KEY),
    Proof("parcel_contents", "fleet", "The records in a parcel", "fleet/operations/renewal", "",
          Fault("fleet/operations/renewal", "> rest->len - 4", "> rest->len"),
          bound=2, within="{} records", unwind=4),

    Proof("cls_handshake_1", "handshakes", "The first message of a `cls` handshake", CLS_HANDSHAKE,
          WITHOUT_POLICY,
          Fault("schemes/cls/handshake", "X = ioe_read(message, suite_of(handshake)->point_size)",
                "X = ioe_read(message, 32)"), replaced=OWN_PROOF),
    Proof("cls_handshake_2", "handshakes", "Its second", CLS_HANDSHAKE, WITHOUT_POLICY,
          Fault("schemes/cls/handshake", "message, IOE_AEAD_TAG_SIZE", "message, 15"),
          replaced=OWN_PROOF),
    Proof("cls_handshake_3", "handshakes", "Its third", CLS_HANDSHAKE, WITHOUT_POLICY,
          Fault("schemes/cls/handshake", "c.len, sizeof(proof))", "c.len, sizeof(proof) + 1)"),
          replaced=OWN_PROOF),
    Proof("idka_handshake_1", "handshakes", "The first message of an `idka` handshake", IDKA,
          WITHOUT_POLICY,
          Fault("schemes/idka/server", "policy, exchange.ID_A)",
                "policy, ioe_name_of(exchange.ID_A))"),
          replaced=f"{CHECKSUM} ioe_handshake_absorb:absorb_answer", defines=("IDKA_SERVER",),
          within=OWN_NAME),
    Proof("idka_handshake_2", "handshakes", "Its second", IDKA, WITHOUT_POLICY,
          Fault("schemes/idka/node", "ioe_read_identity(message)", "ioe_read_name(message)"),
          within=OWN_NAME),
    Proof("idka_handshake_3", "handshakes", "Its third", IDKA, WITHOUT_POLICY,
          Fault("schemes/idka/server", "ioe_read(message, HANDSHAKE_TAG_SIZE)",
                "ioe_read(message, 1)"), defines=("IDKA_SERVER",)),
    Proof("hellos-pqid", "logins", "The hello of a `pqid` login", LOGIN, WITHOUT_POLICY,
          Fault("schemes/pqid/login", "len >= head ? 0", "len > 0 ? 0"),
          replaced=f"{HELLO} ioe_login_take_message:any_message", within=ONE_HELLO),
    Proof("hellos-cid", "logins", "That of `cid`", f"{LOGIN} schemes/cid/login", WITHOUT_POLICY,
          Fault("schemes/cid/login", "sizeof(opened->credential)}", "sizeof(*opened)}"),
          replaced=HELLO, defines=CID, within=ONE_HELLO),
    Proof("padded_identities", "logins", "The identity in a hello", PQID, WITHOUT_POLICY,
          Fault("schemes/login/scheme", "i < IOE_IDENTITY_MAX_SIZE", "i <= IOE_IDENTITY_MAX_SIZE"),
          unwind=66),
    Proof("answers-pqid", "logins", "The answer in a `pqid` login", LOGIN, WITHOUT_POLICY,
          Fault("schemes/login/exchange", "ioe_read(&reader, call->size.share)",
                "ioe_read(&reader, 1)"), replaced=OWN_KEY),
    Proof("answers-cid", "logins", "That of `cid`", f"{LOGIN} schemes/cid/login", WITHOUT_POLICY,
          Fault("schemes/login/exchange", "ioe_read(&reader, call->size.share)",
                "ioe_read(&reader, 1)"), replaced=OWN_KEY, defines=CID),
    Proof("confirmations", "logins", "A login's confirmation", LOGIN, WITHOUT_POLICY,
          Fault("schemes/login/exchange", "message_len, state->message_len)", "message_len, 0)")),
    Proof("sessions", "sessions", "A session's messages", "schemes/session/session", WITHOUT_POLICY,
          Fault("schemes/session/session", "&reader, IOE_AEAD_TAG_SIZE", "&reader, 15")),
    Proof("lasting_sessions", "sessions", "A stored session, and its messages", "transport/lasting",
          WITHOUT_POLICY, Fault("transport/lasting", "i < in.len", "i <= in.len"),
          bound=64, within="{} bytes of plaintext", unwind=66),

    Proof("node", "node", "Any message at a node, with queries and notices",
          """fleet/node/catch_up fleet/node/lasting fleet/node/proof fleet/node/receive
          fleet/operations/calls""", "",
          Fault("fleet/node/receive", "len >= subject_at", "len + 1 >= subject_at"),
          unwind=28),
    Proof("fragments", "fragments", "Fragments", "", "",
          Fault("transport/reassembler", "frame_len <= sizeof(*header)", "frame_len < 4"),
          bound=2048, within="3 senders, with 2 messages of {} bytes",
          replaced=f"{CHECKSUM} write_status:any_status"),
    Proof("reassembled_messages", "fragments", "The message that they make", "", "",
          Fault("transport/reassembler", "message_len, chosen->len)", "message_len, 1)"),
          bound=65535, within="3 senders, with 2 messages", is_quick=True),
    Proof("written_statuses", "fragments", "The list of those that came", "", "",
          Fault("transport/reassembler", ">> (index % 8)", ">> index"),
          unwind=256),
    Proof("fragment_statuses", "statuses", "A receiver's status", "transport/fragmenter", "",
          Fault("transport/fragmenter", "frame_len != sizeof(*status)", "frame_len < 7"),
          bound=2048, within="a message of {} bytes"),
    Proof("frames", "frames", "Short frames, as of LoRaWAN", "", "",
          Fault("links/frames/frames", "own->short_len < room ? own->short_len : room",
                "own->short_len"), bound=3, within="{} steps of a poll", unwind=5),
    Proof("bridge", "bridge", "The serial bridge", "", "",
          Fault("links/serial/bridge", "arrived >= state->frame_max", "arrived > state->frame_max"),
          bound=2, unwind=3, is_quick=True),
    Proof("shell_words", "shell", "Numbers and hex at the shell", "", "",
          Fault("fleet/shell/commands", "i < digits / 2", "i <= digits / 2"),
          bound=32, within="{} characters", unwind=34, loops={"strlen": 34}),

    Proof("t0", "card_t0", "A card reader's bytes", "card/t0", "",
          Fault("card/t0", "i < len; i++", "i <= len; i++"), unwind=258),
    Proof("apdus", "card", "APDUs", f"card/commands card/issuing schemes/random {MEMBER}",
          CRYPTOGRAPHY, Fault("card/commands", "- len > 1", "- len > 2"), is_quick=True),
    Proof("card_chains", "card_chains", "The data of a chain of them", f"schemes/random {MEMBER}",
          CRYPTOGRAPHY,
          Fault("card/signcrypt", "destination_key[at % size]", "destination_key[at]")),
    Proof("card_memory", "card_memory", "A card's flash", "", "",
          Fault("card/memory", "i < ENTRIES", "i <= ENTRIES"), unwind=33),

    Proof("store", "store", "Records in the store", "fleet/keys/store", "",
          Fault("fleet/keys/store", "head.len > capacity", "head.len > capacity + 1"),
          bound=8, within="{} pieces", unwind=10, is_quick=True),
    Proof("stored_state", "store", "The short ones among them", "fleet/keys/store", "",
          Fault("fleet/keys/store", "record + IOE_HEADER_SIZE, len}", "record + 8, len}"),
          bound=1, unwind=3),
    Proof("stored_bulletins", "fleet", "The stored bulletin", "", "",
          Fault("fleet/keys/bulletin", "len <= IOE_FRAME_SIZE + 2 + issuer_len",
                "len <= issuer_len"),
          replaced="put_in_force:any_verdict"),
    Proof("replay_cache", "replay", "The stored replay cache", "", "symmetric",
          Fault("transport/replay", "i = 0; i < slot_count", "i = 0; i <= slot_count"),
          bound=3, within="{} slots"),
]
# fmt: on

PAGE = ROOT / "docs/proofs.md"
MARKED = re.compile(r"(?<=<!-- make figures: parsers -->\n).*?(?=<!-- end -->)", re.S)


def page() -> str:
    rows = "".join(f"| `{each}` | {each.reads} | {each.limits()} |\n" for each in PROOFS)
    table = f"\n| Proof | What is read | Further bounds |\n| --- | --- | --- |\n{rows}\n"
    text, count = MARKED.subn(table, PAGE.read_text(encoding="utf-8"), count=1)
    assert count == 1, f"{PAGE} needs one pair of marks for the parsers"
    return text


if __name__ == "__main__":
    replace_file(PAGE, page())
