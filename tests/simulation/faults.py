# SPDX-License-Identifier: Apache-2.0
"""Takes one fix out, to show that the simulation finds the fault."""

import subprocess
from pathlib import Path

from ioe._core import ffi
from lab.checkout import BUILD, ROOT
from support.nodes import sanitized

RECEIVE, GATEWAYS = "fleet/node/receive.c", "fleet/operations/gateways.c"
# The invariant that each breaks, and the changes to module/ that bring it back.
FAULTS = {
    # A bulletin lists everyone, and outgrows the devices.
    "D1": ("stuck",),
    # A sensor acts on an announcement before it has verified it.
    "D4": (
        "forgery",
        (
            RECEIVE,
            "expect(arrival, IOE_EVENT_EPOCH, false);",
            "if (message.len >= 19) ioe_catch_up_hear(node, message);",
        ),
    ),
    # A sensor takes an announcement's source for its gateway.
    "D5": (
        "misdirected",
        (RECEIVE, "node->keys->authority, 0,", "node->keys->authority, arrival->event.source,"),
        (GATEWAYS, "new.address = parts.address;", "new.address = request->value;"),
    ),
    # The epoch of a sensor that is a bulletin behind may fall at any time.
    "D6": (
        "epoch fell",
        ("transport/epoch.c", "heard->bulletin < confirmed", "false"),
        ("transport/epoch.c", "number == confirmed", "number == known->bulletin"),
    ),
    # A gateway that has many queries answers them by broadcast.
    "D7": (
        "broadcast",
        (
            RECEIVE,
            "_offer(arrival->node, asker)",
            "_offer_since(arrival->node, asker.address, 0, 0)",
        ),
    ),
    # A gateway takes a renewal request of any date.
    "D8": ("replay moved", ("fleet/gateway/devices.c", "time <= known.asked &&", "false &&")),
}


def library_without(fault, patch):
    """The changed files are linked in front of the build that has them unchanged."""
    _, *changes = FAULTS[fault]
    if not changes:
        patch.setattr("ioe._authority.issuing.size_limits", lambda authority: [1 << 20])
        return sanitized()
    texts = {name: (ROOT / "module" / name).read_text() for name, *_ in changes}
    for name, fixed, faulty in changes:
        assert texts[name].count(fixed) == 1, (name, fixed)
        texts[name] = texts[name].replace(fixed, faulty)

    def run(command):
        where = {"cwd": BUILD / "sanitize", "env": {"PATH": "/usr/bin:/bin"}}
        return subprocess.run(
            command, check=True, stdout=subprocess.PIPE, text=True, **where
        ).stdout

    commands, objects = run(["ninja", "-t", "commands", "probe"]).splitlines(), []
    for name, text in texts.items():
        (source := Path(Path(name).name).resolve()).write_text(text)
        (flags,) = (each.split() for each in commands if each.endswith(f"/module/{name}"))
        objects.append(source.with_suffix(".o"))
        run([*flags[: flags.index("-Werror")], "-w", "-c", source, "-o", objects[-1]])
    compiler, *rest = commands[-1].split("&&")[1].split()
    rest[rest.index("-o") + 1] = library = str(Path(f"{fault}.so").resolve())
    run([compiler, "-Wl,--allow-multiple-definition", *objects, *rest])
    return ffi.dlopen(library)
