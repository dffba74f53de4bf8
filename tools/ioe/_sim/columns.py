# SPDX-License-Identifier: Apache-2.0
"""Every file, column and key of a study's results. docs/generated/results.md shows these."""

from ioe._sim.schema import STATES

FILES = {
    "report.html": "The answer in a few sentences, and then the tables, figures and inputs. It is "
    "one file, and needs no network.",
    "figures/": "Each figure of the report as SVG and PDF, 3.5 inches wide for a journal's column, "
    "and readable in grey. They need Matplotlib. A measure has one scale in all of them, which "
    "is logarithmic if its values span a factor of 20. The PDFs have only Latin, Greek and "
    "Cyrillic letters. A crowded figure's caption says what it leaves out. Figures that the study "
    "no longer has are removed.",
    "cases.csv": "A row for each case. In every CSV file, text that a spreadsheet would run gets "
    "an apostrophe before it.",
    "cases.tex": "The report's first table, to `\\input` with `booktabs`, and with `longtable` "
    "above 40 cases. It is wide, so scale it or drop columns.",
    "summary.json": "The answer and every case, for programs",
    "nodes.csv": "A row for each node of each run",
    "messages.csv": "A row for each exchange of each run, but for announcements",
    "runs/": "The finished runs, from which a study resumes",
    "pcap/": "With `--pcap`, links to each run's packets for Wireshark, named by case and seed. "
    "A node's address is its row among its run's in `nodes.csv`, from 1. On `6lowpan`, Wireshark "
    "shows UDP only with `link.security: no`, and with `fd00::/64` as 6LoWPAN context 0. On `mesh` "
    "they are advertising packets with zeros after the header, and on `lorawan` they are LoRaTap "
    "with the payload in the clear.",
}

_CAUSES = {
    "reading": "on readings",
    "handshake": "on handshakes and enrolments",
    "scheme": "on the last two together: the report's energy per reading",
    "upkeep": "on announcements, bulletins, renewals and proofs",
    "idle": "on polling, listening and relaying outside their own exchanges",
    "active": "on everything but sleep, which is the sum of the last three",
}
_EXCHANGES = {
    "handshake": "handshake",
    "enrolment": "enrolment",
    "renewal": "renewal",
    "proof": "request for a proof",
}
METRICS = {
    "readings": "How many readings were taken. A sensor whose battery is empty takes none.",
    "delivery": "The share of those that a gateway accepted",
    "latency_median_s": "The median time from taking a reading to the end of the gateway's check, "
    "for those that were accepted",
    "latency_p95_s": "The 95th percentile of that time",
    "message_bytes": "The mean size of a reading with its protection",
    **{
        f"{name}_j_per_reading": f"The joules spent {what}, for each accepted reading"
        for name, what in STATES.items()
    },
    **{f"{name}_j_per_reading": f"The same, spent {what}" for name, what in _CAUSES.items()},
    "sensors_active_j": "The joules that all sensors spent on everything but sleep",
    "handshake_j": "The mean joules of one handshake",
    "news_j": "The mean joules of asking for one announcement and taking it",
    "renewal_j": "The mean joules of one renewal",
    "hostile_accepted": "The share that was accepted of the readings of forgers and replayers, "
    "and of revoked nodes since their bulletin",
    **{
        f"{name}_{suffix}": f"The {measure} of a finished {what}"
        for name, what in _EXCHANGES.items()
        for suffix, measure in (("median_s", "median time"), ("bytes", "mean size"))
    },
    "bulletin_bytes": "The mean size of a bulletin",
    "bulletin_reach": "The share of sensors and relays that got each bulletin",
    "bulletin_median_s": "The median time that it took to reach them",
    "lifetime_median_days": "The median sensor's battery life",
    "network_lifetime_days": "The battery life of the first sensor or relay to die",
    "dead_nodes": "How many nodes of any role emptied their battery during the run",
    "unreachable_nodes": "How many nodes of any role had no way to a gateway at the start",
    "packets": "The radio packets that all nodes sent",
}

_CASE = {"case": "The case's number, from 1", "label": "Its swept settings, in words"}
CASES = _CASE | {
    "scheme": "Its scheme",
    "SETTING": "Each swept setting, as it could be written",
    "SETTING_value": "That as a number, in seconds, metres, bytes or mAh",
    "METRIC": "Each metric's mean over the runs",
    "METRIC_over_none": "For energy, latency, bytes and battery life, that less the mean of the "
    "`none` case with the same settings",
    "METRIC_low": "The lower end of the 95 % interval of either",
    "METRIC_high": "Its upper end",
}

_RUN = _CASE | {
    "seed": "The run's seed",
    "node": "The node's name",
    "role": "Its role, as in a file of positions",
}
# These two are the files' headers, in order.
NODES = _RUN | {
    "x_m": "Its place at the start, in metres east",
    "y_m": "The same, north",
    "gateway": "The gateway that it belongs to",
    "hops": "The fewest hops to that gateway at the start, or empty if it has no way there",
    "readings": "How many readings it took",
    "accepted": "How many of those were accepted",
    **{f"{name}_j": f"The joules that it spent {what}" for name, what in STATES.items()},
    "drawn_j": "The joules that it drew from its supply, without self-discharge",
    "lifetime_days": "Its battery life, which is projected unless it died. Empty on the mains.",
    "died_s": "When its battery was empty, if that was during the run",
    "packets": "The radio packets that it sent",
    "collisions": "The packets of use to it that others' signals spoilt",
    "overflows": "The packets that it had no buffer for",
}
MESSAGES = _RUN | {
    "kind": "`reading`, `handshake`, `enrolment`, `renewal`, a request for a `proof` or about a "
    "`key`, or a `bulletin` at this node",
    "outcome": "One of the outcomes below",
    "bytes": "The size of its messages",
    "began_s": "When it began",
    "latency_s": "The time from then until it was accepted, if it was",
}
OUTCOMES = {
    "accepted": "The gateway accepted the reading or handshake, or the node accepted what came.",
    "forged": "Its receiver refused it as forged.",
    "replayed": "Its receiver refused it as a replay.",
    "revoked": "Its receiver refused it because the sender is revoked.",
    "lost": "The sender gave up, or on `lorawan` no gateway heard its only frame.",
    "queue_full": "The sensor had too many readings waiting.",
    "no_keys": "Its enrolment or handshake failed, or the gateway has no such session.",
    "unfinished": "The run or the battery ended first, or the bulletin or answer never came.",
}

SUMMARY = {
    "format": "`ioe study`",
    "version": "1. Later versions only add keys.",
    "name": "The scenario's name",
    "question": "Its question",
    "answer": "The sentences that the report and the terminal give",
    "modelled": "True, since every figure is",
    "ioe": "The tool's version",
    "seeds": "The seeds that each case ran with",
    "swept": "The names of the settings in which the cases differ",
    "unused": "A note for each setting or column that had no effect",
    "cases": "An object for each case, as below",
    "break_even": "Each case with a `session` against its own `signing` form, and against the "
    "cheapest scheme that signs. `saving_j` is what the session saves on a reading. `readings` is "
    "one handshake's energy divided by that, with Fieller's interval.",
    "scenario": "The scenario's text",
}
CASE = _CASE | {
    "scheme": "Its scheme",
    "about": "What that scheme does",
    "computation": "`real` if the cryptography ran, and `cost` if only its cost was charged",
    "is_steady": "False if the energy per reading depends on the duration, because the readings "
    "share a handshake, an enrolment or a bulletin",
    "moves": "Whether any node moves",
    "settings": "Every setting that applies",
    "metrics": "An estimate of each metric, or null",
    "first_to_die": "The `node` and `role` with the shortest battery life in the worst run",
    "outcomes": "How many readings had each outcome, by the sender's role",
    "latency_percentiles_s": "Percentiles 0 to 100 of the latency, over all runs",
    "published": "What the scenario's `published` gives for this case, or null",
    "costs_s": "The processor's time for each step, on the scenario's own board and payload",
    "board": "The scenario's board, with the `value` and `source` of each figure",
    "gateway_board": "The same for gateways",
    "other_boards": "The same for boards that only the positions name",
    "over_none": "The `case` of `none` with the same settings, and in `metrics` an estimate of "
    "this case less that one, from each seed's difference",
}
ESTIMATE = {
    "mean": "The mean over the runs",
    "ci95": "Half the width of Student's 95 % interval, or null for one run",
    "low": "The interval's lower end, without any part that is impossible",
    "high": "Its upper end, likewise",
    "runs": "How many runs had a value",
}
