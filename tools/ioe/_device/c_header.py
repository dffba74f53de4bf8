# SPDX-License-Identifier: Apache-2.0
"""Records as a C header, for firmware that imports them or hands them to the library."""

from collections.abc import Sequence
from textwrap import wrap

from ioe._device.describe import SECRET_KINDS
from ioe._files.handles import HANDLE_NAMES
from ioe._files.records import Kind


def render(held: Sequence[bytes], bulletin: bytes | None, second_issuer: bytes | None) -> str:
    """Nothing that a user wrote, such as an id, appears in it as text."""
    names = [HANDLE_NAMES[Kind(record[0])] for record in held]
    arrays = dict(zip(names, held, strict=True)) | ({"BULLETIN": bulletin} if bulletin else {})
    arrays |= {"POST_QUANTUM_ISSUER": second_issuer} if second_issuer else {}
    is_secret = any(record[0] in SECRET_KINDS for record in held)
    warning = " SECRET, and for one device only: keep it out of version control." * is_secret
    lines = [f"/* From `ioe emit`.{warning} */", "", "#include <stdint.h>", ""]
    lines += ["#include <ioe/handles.h>", ""]
    for name, record in arrays.items():
        digits = wrap(", ".join(f"0x{byte:02x}" for byte in record), 90)
        lines += [f"static const uint8_t ioe_enrolled_{name.lower()}[] = {{"]
        lines += [*(f"\t{line}" for line in digits), "};", ""]
    lines += ["/* Applies X(handle, array) to each key. */", "#define IOE_ENROLLED_KEYS(X) \\"]
    lines.append(" \\\n".join(f"\tX(IOE_HANDLE_{n}, ioe_enrolled_{n.lower()})" for n in names))
    if bulletin:
        lines += [
            "",
            "/* After the keys, give this to IOE_OP_APPLY_BULLETIN: it sets the clock too. */",
        ]
        lines += ["#define IOE_ENROLLED_BULLETIN(X) X(IOE_HANDLE_ISSUER, ioe_enrolled_bulletin)"]
    if second_issuer:
        lines += [
            "",
            "/* Import this last, with pqid: the device then obeys no classical signature. */",
            "#define IOE_ENROLLED_POST_QUANTUM(X) \\",
            "\tX(IOE_HANDLE_POST_QUANTUM_ISSUER, ioe_enrolled_post_quantum_issuer)",
        ]
    return "\n".join(lines) + "\n"
