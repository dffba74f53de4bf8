# SPDX-License-Identifier: Apache-2.0
"""The plot of docs/benchmarks.md: each scheme's cycles on a Cortex-M4, beside other libraries'."""

import io

from matplotlib import style
from matplotlib.figure import Figure

from lab.bench.figures import CORTEX_M4, Figures
from lab.pages.summaries import COSTS, PEER_NAMES, total
from lab.pages.tables import peers_of, rounded

STYLE = {
    "font.size": 10,
    # Text stays text, and the ids do not change from one run to the next.
    "svg.fonttype": "none",
    "svg.hashsalt": "ioe",
}
# Shapes as well as colours, for a reader who cannot tell the colours apart.
MARKS = {
    "ioe": ("o", "#0b5cad"),
    "p256-cortex-m4": ("s", "#b45309"),
    "mbedtls": ("^", "#555555"),
}


def svg(figures: Figures) -> str:
    """It has a white ground of its own, so that it also reads on a dark page."""
    with style.context(["default", STYLE]):
        figure = Figure(figsize=(8, 5.6), layout="constrained", facecolor="white")
        axes = figure.subplots()
        for place, (_, ops, _) in enumerate(COSTS):
            counts = {"ioe": total([figures.get(op).cycles for op in ops])}
            counts |= {peer.impl: peer.cycles for peer in peers_of(figures, ops[0], CORTEX_M4)}
            for impl, cycles in counts.items():
                if cycles is None:
                    continue
                (shape, colour), is_ours = MARKS[impl], impl == "ioe"
                name = "ioe-crypto" if is_ours else f"ECDSA in {PEER_NAMES[impl]}"
                axes.plot(cycles / 1e6, place, shape, color=colour, label=None if place else name)
                axes.annotate(
                    rounded(cycles, 1e6),
                    (cycles / 1e6, place),
                    xytext=(-7 if is_ours else 7, 0),
                    textcoords="offset points",
                    ha="right" if is_ours else "left",
                    va="center_baseline",
                    color=colour,
                    bbox={"color": "white", "pad": 1},
                )
        axes.set_xscale("log")
        axes.set_xlim(0.004, 150)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set_xlabel("Million modelled cycles on a Cortex-M4, on a logarithmic scale")
        axes.set_yticks(range(len(COSTS)), [title.replace("`", "") for title, _, _ in COSTS])
        axes.invert_yaxis()
        axes.grid(color="#e4e4e4")
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right", "left"]].set_visible(False)
        figure.legend(loc="outside upper right", ncols=3, frameon=False, handletextpad=0)
        figure.savefig(
            text := io.StringIO(), format="svg", metadata={"Date": None, "Creator": None}
        )
    return text.getvalue()
