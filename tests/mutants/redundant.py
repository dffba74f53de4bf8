# SPDX-License-Identifier: Apache-2.0

"""Checks whose removal no caller of the default build could see, each with the reason."""

EARLIER = "An earlier check has refused the same input"
LATER = "A later check gives the same error"
CANCELLED = "It fails only when cancelled, and then so does the next step"
OPTION = "Only a build without that option gets here"

# By file, a part of the check's text.
REDUNDANT = {
    "fleet/gateway/clients.c": {"err == IOE_ERR_CORRUPT": LATER},
    "fleet/gateway/verdicts.c": {"verify_under": "It fails only if the authority cannot be read"},
    "fleet/keys/bulletin.c": {
        "issuer.len >": LATER,
        "len <= IOE_FRAME_SIZE": LATER,
        "bulletin.len >": EARLIER,
        "issuer->len >": LATER,
    },
    "fleet/keys/bulletin_store.c": {"ioe_statement_signature_size": LATER},
    "fleet/keys/keys.c": {"kind == NULL": OPTION, "IOE_ERR_UNSUPPORTED": OPTION},
    "fleet/keys/statements.c": dict.fromkeys(
        ("!is_handle", "KEY_NONE", "KEY_DAMAGED", ": IOE_ERR_UNSUPPORTED;"), OPTION
    ),
    "fleet/keys/store.c": {"IOE_ERR_CORRUPT": "A record that lacks a piece fails its checksum"},
    "fleet/node/node.c": {"(config->is_gateway": OPTION},
    "fleet/node/proof.c": {"!HAS_PROOFS": OPTION},
    "fleet/node/sessions.c": {"IOE_ERR_TAKEN": "Any result but IOE_PENDING does the same"},
    "fleet/operations/annex.c": {"IOE_ERR_FULL": "Only a port with fewer handles gets here"},
    "fleet/operations/channels.c": {"ioe_type_lane": LATER, "!IOE_HAS": OPTION},
    "fleet/operations/compact.c": {"!IOE_HAS": OPTION},
    "fleet/operations/messages.c": {"IOE_ERR_DENIED": OPTION},
    "fleet/operations/operations.c": {
        "operations[request->op].run": OPTION,
        "ioe_operation_lane": "Only in Zephyr's queue can a key change while a request waits",
    },
    "fleet/operations/renewal.c": {
        **dict.fromkeys(
            ("ask_with_cls", ": IOE_ERR_UNSUPPORTED;", ": IOE_ERR_NOT_FOUND);"), OPTION
        ),
        **dict.fromkeys(("find_record(contents", "IOE_HANDLE_LOGIN_KEY) !="), LATER),
    },
    "fleet/operations/replay_caches.c": {"IOE_ERR_EXHAUSTED": LATER},
    "schemes/cid/login.c": {"c2.len > sizeof": EARLIER},
    "schemes/cls/batch.c": {"ioe_point_decode(curve, &entry->PK": LATER},
    "schemes/cls/enrol.c": {"ioe_scalar_decode_key(order, &d->scalar, d->bytes)": LATER},
    "schemes/cls/scheme.c": {"IOE_ERR_FORGED": "It needs PK = -hM, where h is a hash of PK"},
    "schemes/cls/short.c": {
        "decode_challenge": "Half a scalar is always below the order",
        "IOE_ERR_FORGED": LATER,
    },
    "schemes/cls/verify.c": {
        "verify_known(verifier->suite": "Only Mbed TLS and the AVR get here; test_cls.py tries it"
    },
    "schemes/gsc/batch.c": dict.fromkeys(
        (
            "ioe_g1_decode(&run->A, parts.proof->gr)",
            "ioe_g1_decode(&run->B_gr",
            "ioe_g1_decode(&m.gr",
            "check_arguments(run, item, &m.parts)",
        ),
        EARLIER,
    ),
    "schemes/gsc/roster.c": {"ioe_input_check(roster": LATER},
    "schemes/gsc/send.c": {"dispatch->destinations == NULL": LATER},
    "schemes/idka/server.c": {"ioe_handshake_name_peer": "A listener expects no name"},
    "schemes/lpqs/login.c": {"sidh->agree": CANCELLED},
    "schemes/lpqs/proof.c": {"sidh->agree": CANCELLED},
    "schemes/policy_change.c": {"ioe_read(&reader, ioe_get_be16": LATER},
    "schemes/pqid/login.c": {"ioe_input_check(sealed.data": EARLIER},
    "schemes/pqid/sign.c": {"ioe_policy_argument_check": LATER},
    "schemes/session/handshake.c": {"index > state->awaited": LATER},
    "transport/renewal.c": {"next.suite != state->suite": LATER},
    "wire/record.c": {"left < trailing": LATER},
}


def is_redundant(check):
    return any(part in check.text for part in REDUNDANT.get(check.file, ()))
