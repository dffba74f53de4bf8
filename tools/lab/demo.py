# SPDX-License-Identifier: Apache-2.0
"""`make demo`: firmware in Renode, then a network in ns-3, then a report."""

from lab import network, report
from lab.checkout import BUILD, ROOT, ToolError, run_tool
from lab.end_to_end import EXPECTED_VERDICTS, run_end_to_end
from lab.figures import Figures
from lab.firmware import DEFAULT
from lab.measurements import measure_firmware

REPORT = BUILD / "demo/report.html"


def announce(stage: str) -> None:
    print(f"==> {stage}", flush=True)


def progress(step: str) -> None:
    print(f"    {step}", flush=True)


def main() -> None:
    announce("1/3 Running firmware on an emulated Cortex-M4, with a gateway on this machine")
    transcript = run_end_to_end(lambda step: progress(f"device:  {step}"))
    for verdict in transcript.gateway:
        progress(f"gateway: {verdict}")
    if transcript.gateway != EXPECTED_VERDICTS:
        raise ToolError("the gateway should have said:\n" + "\n".join(EXPECTED_VERDICTS))

    announce("2/3 Counting each operation's instructions, and modelling its cycles")
    print("    ", end="")
    figures = Figures(measure_firmware(DEFAULT, lambda op: print(".", end="", flush=True)))
    print()

    announce(f"3/3 Simulating {network.SENSORS} sensors and a gateway on 802.15.4")
    outcomes = []
    for scheme in network.COSTS:
        progress(report.TITLES[scheme])
        outcome = network.simulate(scheme, figures)
        if outcome.refused or outcome.false_readings or not outcome.accepted:
            raise ToolError(f"the simulated gateway did not accept the {scheme} readings")
        outcomes.append(outcome)

    REPORT.parent.mkdir(parents=True, exist_ok=True)
    REPORT.write_text(report.html(transcript, figures, outcomes), encoding="utf-8")
    print(f"\n{report.text(figures, outcomes)}")
    print("Zephyr tier, not run here: west build -b nrf52840dk_renode samples/quickstart -t run")
    print(f"Report: {REPORT.relative_to(ROOT)}")


if __name__ == "__main__":
    run_tool(main)
