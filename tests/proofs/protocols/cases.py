# SPDX-License-Identifier: Apache-2.0
"""What Verifpal must find in each model: as it is, at its limits, and once it is weakened."""

from dataclasses import replace

from proofs.protocols.verifpal import Case


def secret(*names):
    return tuple(f"confidentiality? {name}" for name in names)


def agreed(message):
    return (f"authentication? {message}",)


def fresh(name):
    return (f"freshness? {name}",)


def drop(text):
    return text, ""


def stolen(key):
    """From the start, and not only once the sessions are over."""
    return "\n\tleaks ", f"\nloot = CONCAT({key}, nil)\nleaks loot, "


def repeated(*names):
    """The same in every session."""
    return f"generates {', '.join(names)}\n", f"knows private {', '.join(names)}\n"


def holds(model, name, queries, *edits, last_phase=0, **setting):
    return Case(model, name, edits, queries, (), last_phase=last_phase, **setting)


def attack(model, name, queries, *edits, last_phase=0, **setting):
    return Case(model, name, edits, queries, queries, last_phase=last_phase, **setting)


def as_it_is(model, *meet_mallory, name="", edits=(), replayed=()):
    return [
        Case(model, f"{name} two sessions", edits, attacked=replayed, sessions=2),
        *(Case(model, f"{name} {e} with Mallory", edits, meets_mallory=e) for e in meet_mallory),
    ]


# What each side of a handshake may believe once it has finished.
ALICE = secret("keys_a") + agreed("Bob -> Alice: proof_b")
BOB = secret("keys_b") + agreed("Alice -> Bob: proof_a")
NODE = secret("keys_a") + agreed("Server -> Node: tag_b")
SERVER = secret("keys_b") + agreed("Node -> Server: tag_a")
CLIENT = secret("keys_c") + agreed("Provider -> Client: tag_p")
PROVIDER = secret("keys_p") + agreed("Client -> Provider: tag_c")
CLS_REQUEST = agreed("Device -> Authority: gx")
PQID_REQUEST = agreed("Device -> Authority: pk_next")
PARCEL = agreed("Authority -> Device: answer")
READING = agreed("Node -> Gateway: c2")
ORDER = agreed("Gateway -> Node: c3")

# The short hello has a hash in place of the key and the credential, which the provider recalls.
# Here the attacker supplies what it recalls.
SHORT_HELLO = (
    ("CONCAT(alice, pk_c, cred_c, sig_c, m)", "CONCAT(alice, holder_c, sig_c, m)"),
    ("id, pk, cred, sig, m_p =", "id, holder, sig, m_p ="),
    (
        "// validate()",
        """principal Client[
            pk = PUBKEY(sk_c)
            cred = SIGN(master, HASH(credential, f, alice, pk))
        ]
        Client -> Provider: pk, cred
        // validate()""",
    ),
    ("knows private sk_c,", "knows private master, sk_c,"),
    (
        "_ = ASSERT(id, alice)?",
        "_ = ASSERT(id, alice)?\n_ = ASSERT(holder, HASH(f, id, pk, cred))?",
    ),
)

# An ordinary renewal: one master key issued the present keys and issues the next.
ONE_CLS_MASTER = (("leaks s_old, ", "leaks "), ("s, s_old", "s"), ("s_old", "s"))
ONE_PQID_MASTER = (
    ("leaks master_old, ", "leaks "),
    ("master, master_old", "master"),
    ("master_old", "master"),
)

# The thief of a key can pose as its owner, but not as someone else to its owner.
THEFTS = [
    ("cls", "d_a", BOB, ALICE),
    ("cls", "d_b", ALICE, BOB),
    ("idka", "HASH(s, alice)", SERVER, NODE),
    ("idka", "HASH(s, bob)", NODE, SERVER),
    ("pqid", "sk_c", PROVIDER, CLIENT),
    ("pqid", "dk_p", CLIENT, PROVIDER),
    ("cid", "c", PROVIDER, CLIENT),
]

REAL = [
    *as_it_is("cls", "Alice", "Bob"),
    *as_it_is("idka", "Node", "Server"),
    *as_it_is("pqid", "Client", "Provider"),
    *as_it_is("pqid", "Client", "Provider", name="short", edits=SHORT_HELLO),
    *as_it_is("cid", "Provider"),
    *as_it_is("resumption"),
    *as_it_is("renewal_cls", "Authority", replayed=CLS_REQUEST),
    *as_it_is("renewal_cls", "Authority", name="plain", edits=ONE_CLS_MASTER, replayed=CLS_REQUEST),
    *as_it_is("renewal_pqid", "Authority", replayed=PQID_REQUEST),
    *as_it_is(
        "renewal_pqid", "Authority", name="plain", edits=ONE_PQID_MASTER, replayed=PQID_REQUEST
    ),
    *(holds(model, f"theft of {key}", kept, stolen(key)) for model, key, _, kept in THEFTS),
    holds(
        "resumption",
        "thief of the record reads nothing from before it was stored",
        secret("earlier"),
        ("leaks master", "leaks up_g, down_g"),
        last_phase=1,
    ),
    holds(
        "renewal_cls",
        "master key does not give the next key",
        secret("x"),
        ("Device[leaks d]", "Authority[leaks s]"),
        last_phase=1,
    ),
    holds(
        "renewal_pqid",
        "next key does not open its parcel",
        secret("given"),
        ("leaks sk]", "leaks sk, sk_next]"),
        last_phase=2,
    ),
]

# Marks the point at which a provider has accepted a hello, long before the login is over.
ANSWERED = "\tt_p =", "answered = HASH(k1_p)\n_ = HASH(answered)\nt_p ="

# What the protocols do not promise.
LIMITS = [
    *(attack(model, f"theft of {key}", lost, stolen(key)) for model, key, lost, _ in THEFTS),
    attack("pqid", "hello is replayed", fresh("answered"), ANSWERED, sessions=2),
    attack("cid", "hello is replayed", fresh("answered"), ANSWERED, sessions=2),
    attack("pqid", "provider key opens old hellos", secret("m"), last_phase=2),
    attack("cid", "provider key opens old hellos", secret("m"), last_phase=2),
    attack("cid", "thief of a provider poses as a client", PROVIDER, stolen("master")),
    attack(
        "resumption",
        "thief of the record reads its session",
        secret("reading1", "order"),
        ("leaks master", "leaks up_g, down_g"),
        last_phase=1,
    ),
    # Both runs have the same keys, and neither remembers what the other has taken.
    attack(
        "resumption",
        "store that falls back takes a message again",
        READING + ORDER + fresh("taken_g") + fresh("taken_n"),
        repeated("random_n"),
        repeated("random_g"),
        sessions=2,
    ),
    attack(
        "renewal_cls",
        "master key opens old parcels",
        secret("given"),
        ("Device[leaks d]", "Authority[leaks s]"),
        last_phase=1,
    ),
]

CLS = [
    attack(
        "cls",
        "Alice checks no signature",
        ALICE,
        drop("_ = SIGNVERIF(pk_r, HASH(as_responder, t2_a, id_r, pk_r), sig_r)?"),
    ),
    attack(
        "cls",
        "Bob checks no signature",
        BOB,
        drop("_ = SIGNVERIF(pk_i, HASH(as_initiator, t3_b, id_i, pk_i), sig_i)?"),
    ),
    attack("cls", "Alice checks no name", ALICE, drop("_ = ASSERT(id_r, bob)?")),
    attack(
        "cls",
        "as in the paper, h leaves out PK",
        ALICE + BOB,
        ("HASH(alice, pk_a)", "HASH(alice)"),
        ("HASH(bob, pk_b)", "HASH(bob)"),
        ("HASH(id_r, pk_r)", "HASH(id_r)"),
        ("HASH(id_i, pk_i)", "HASH(id_i)"),
    ),
    attack(
        "cls",
        "Alice signs no transcript",
        BOB,
        ("as_initiator, t3_a", "as_initiator"),
        ("as_initiator, t3_b", "as_initiator"),
        meets_mallory="Alice",
    ),
    attack(
        "cls",
        "Alice's proof is bound to no key",
        agreed("Bob -> Alice: reply"),
        ("HKDF(t3_a, xy_a, proof)", "proof"),
        ("HKDF(t3_b, xy_b, proof)", "proof"),
        (", proof_a), xy", "), xy"),
        meets_mallory="Bob",
    ),
    attack("cls", "x repeats", fresh("keys_a"), repeated("x"), sessions=2),
    attack("cls", "y repeats", fresh("keys_b"), repeated("y"), sessions=2),
    attack(
        "cls",
        "generator is predictable",
        secret("keys_a", "keys_b"),
        ("generates x", "generates random\nleaks random\nx = HASH(d_a, random)"),
        last_phase=2,
    ),
]

IDKA = [
    attack(
        "idka",
        "K leaves out the server's identity",
        NODE,
        drop("DH_KEX(r_a, d_b), "),
        drop("DH_KEX(q_b, x), "),
    ),
    attack(
        "idka",
        "as in the paper, K leaves out the node's identity",
        SERVER,
        drop("DH_KEX(q_a, y), "),
        drop("DH_KEX(r_b, d_a), "),
    ),
    attack(
        "idka",
        "as in the paper, there is no W",
        secret("keys_a", "keys_b"),
        ("CONCAT(k_b, DH_KEX(r_a, z))", "k_b"),
        ("CONCAT(k_a, DH_KEX(w, x))", "k_a"),
        last_phase=1,
    ),
    attack(
        "idka",
        "keys leave out the node's name",
        agreed("Server -> Node: tag_b"),
        drop("DH_KEX(q_a, y), "),
        drop("DH_KEX(r_b, d_a), "),
        ("ad, alice, r_a", "ad, r_a"),
        ("alice, bob, r_a", "bob, r_a"),
        meets_mallory="Server",
    ),
    attack("idka", "x repeats", fresh("keys_a"), repeated("x"), sessions=2),
    attack("idka", "y and z repeat", fresh("keys_b"), repeated("y", "z"), sessions=2),
]

PQID = [
    attack(
        "pqid",
        "no credential is checked",
        PROVIDER,
        drop("_ = SIGNVERIF(f, HASH(credential, f, id, pk), cred)?"),
    ),
    attack(
        "pqid",
        "signature leaves out h",
        PROVIDER,
        ("time, h_c, m", "time, m"),
        ("time, h_p, m_p", "time, m_p"),
        meets_mallory="Client",
    ),
    attack(
        "pqid",
        "keys leave out k1",
        CLIENT,
        ("CONCAT(k1_p, k2_p)", "k2_p"),
        ("CONCAT(k1_c, k2_c)", "k2_c"),
    ),
    attack(
        "pqid",
        "keys leave out k2",
        secret("keys_c", "keys_p"),
        ("CONCAT(k1_p, k2_p)", "k1_p"),
        ("CONCAT(k1_c, k2_c)", "k1_c"),
        last_phase=2,
    ),
    attack(
        "pqid",
        "client's name is bound to no key",
        agreed("Provider -> Client: tag_p"),
        ("seal, k1_c,", "seal,"),
        ("seal, k1_p,", "seal,"),
        ("ek_e, sealed)", "ek_e)"),
        meets_mallory="Provider",
    ),
    attack("pqid", "hello repeats", fresh("keys_c"), repeated("coins1", "dk_e", "m"), sessions=2),
    attack("pqid", "answer repeats", fresh("keys_p"), repeated("coins2"), sessions=2),
]

CID = [
    attack(
        "cid",
        "no credential is checked",
        PROVIDER,
        drop("_ = ASSERT(cred, MAC(master, CONCAT(id, curve)))?"),
    ),
    attack(
        "cid",
        "credential leaves out the name",
        PROVIDER,
        ("CONCAT(alice, gc))", "gc)"),
        ("CONCAT(mallory, gc_m)", "gc_m"),
        ("CONCAT(id, curve)", "curve"),
    ),
    attack(
        "cid",
        "keys leave out S1",
        CLIENT,
        ("CONCAT(s1_p, s2_p)", "s2_p"),
        ("CONCAT(s1_c, s2_c)", "s2_c"),
    ),
    attack(
        "cid",
        "keys leave out fE",
        secret("keys_c", "keys_p"),
        drop("DH_KEX(ge, f), "),
        drop("DH_KEX(gf, e), "),
        last_phase=2,
    ),
    attack(
        "cid",
        "client's name is bound to no key",
        agreed("Provider -> Client: tag_p"),
        ("seal, k1_c,", "seal,"),
        ("seal, k1_p,", "seal,"),
        ("), c1)", "))"),
        ("ge, c1, c2)", "ge, c2)"),
        meets_mallory="Provider",
    ),
    attack("cid", "hello repeats", fresh("keys_c"), repeated("e", "m"), sessions=2),
    attack("cid", "answer repeats", fresh("keys_p"), repeated("f"), sessions=2),
]

RESUMPTION = [
    attack(
        "resumption",
        "stream leaves out the key",
        secret("reading1", "order"),
        *((f"stream, {key},", "stream,") for key in ("up_n", "up_g", "down_g", "down_n")),
    ),
    attack(
        "resumption",
        "tag leaves out the counter",
        READING,
        *((f"{id_}, {n},", f"{id_},") for id_ in ("id_n", "id_g") for n in ("one", "two")),
    ),
    attack(
        "resumption",
        "both directions have one key",
        ORDER,
        ("down_n = HASH(key, receiving_n)", "down_n = HASH(key, sending_n)"),
        ("down_g = HASH(key, sending_g)", "down_g = HASH(key, receiving_g)"),
    ),
    attack(
        "resumption",
        "record has the session's own keys",
        secret("earlier"),
        ("leaks master", "leaks receiving_g, sending_g"),
        last_phase=1,
    ),
    attack(
        "resumption",
        "generator is predictable",
        secret("earlier", "reading1", "order"),
        ("generates random_n", "generates random_n\nleaks random_n"),
        last_phase=1,
    ),
]

RENEWAL_CLS = [
    attack(
        "renewal_cls",
        "records are not searched",
        secret("given") + CLS_REQUEST,
        drop("_ = ASSERT(pk, PUBKEY(d))?"),
    ),
    attack(
        "renewal_cls",
        "signature leaves out X",
        secret("given") + CLS_REQUEST,
        ("gs, gx, time", "gs, time"),
    ),
    attack(
        "renewal_cls",
        "parcel's key leaves out sX",
        secret("given", "given_d") + PARCEL,
        drop("DH_KEX(gx, s), "),
        drop("DH_KEX(gs, x), "),
    ),
    attack(
        "renewal_cls",
        "parcel is bound to no name",
        PARCEL,
        ("alice, gx, salt", "gx, salt"),
        ("HASH(alice, gx)", "HASH(gx)"),
        meets_mallory="Authority",
    ),
    attack("renewal_cls", "x repeats", fresh("stored"), repeated("x"), sessions=2),
    attack(
        "renewal_cls",
        "x comes from the last key",
        secret("x", "given"),
        ("generates x", "x = HASH(d, time)"),
        last_phase=1,
    ),
]

RENEWAL_PQID = [
    attack(
        "renewal_pqid",
        "records are not searched",
        secret("given") + PQID_REQUEST,
        drop("_ = ASSERT(cred, SIGN(master_old, HASH(credential, f_old, alice, PUBKEY(sk))))?"),
    ),
    attack(
        "renewal_pqid",
        "signature leaves out ek",
        secret("given"),
        ("CONCAT(f, ek, pk_next)", "CONCAT(f, pk_next)"),
    ),
    attack(
        "renewal_pqid",
        "parcel is not signed",
        secret("given_d") + PARCEL,
        drop("_ = SIGNVERIF(f, HASH(parcel, f, head_d, c_d), voucher)?"),
    ),
    attack(
        "renewal_pqid",
        "parcel is bound to no name",
        PARCEL,
        ("CONCAT(alice, HASH(alice, f,", "CONCAT(HASH(f,"),
        ("f, alice, pk_next", "f, pk_next"),
        meets_mallory="Authority",
    ),
    attack("renewal_pqid", "seed repeats", fresh("stored"), repeated("stored_seed"), sessions=2),
    attack(
        "renewal_pqid",
        "seed comes from the last key",
        secret("sk_next", "given"),
        ("generates stored_seed", "stored_seed = HASH(sk, time)"),
        last_phase=2,
    ),
    attack(
        "renewal_pqid",
        "encapsulation takes no random bytes",
        secret("given"),
        ("generates coins, given", "generates given\ncoins = HASH(master, ek)"),
        last_phase=1,
    ),
]

SHORT_PQID = [replace(e, name=f"short {e.name}", edits=SHORT_HELLO + e.edits) for e in PQID]
WEAKENED = CLS + IDKA + PQID + SHORT_PQID + CID + RESUMPTION + RENEWAL_CLS + RENEWAL_PQID
