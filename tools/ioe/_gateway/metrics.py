# SPDX-License-Identifier: Apache-2.0
"""What a gateway has done since it started, for Prometheus. No label names a device."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector, start_http_server

from ioe._files.failures import BadInput


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, label: str) -> Counter:
            return Counter(f"ioe_gateway_{name}", meaning, [label], registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(f"ioe_gateway_{name}", meaning, registry=registry)

        self.accepted = counter("accepted", "Messages that were authentic and new.", "type")
        self.refused = counter("refused", "Messages that were not.", "reason")
        self.events = counter("events", "What the standard error has told.", "event")
        self.bulletin = gauge("bulletin", "The number of the bulletin in force.")
        self.bulletin_time = gauge("bulletin_time_seconds", "When that was issued.")
        self.requests = gauge("renewal_requests", "Requests that wait for the authority.")
        self.awake_time = gauge("awake_time_seconds", "When it last looked at the clock and inbox.")

    @contextmanager
    def served(self, host: str, port: int) -> Iterator[None]:
        try:
            server, _ = start_http_server(port, host, self._registry)
        except OSError as error:
            cause = f"cannot serve metrics on port {port} of {host}: {error.strerror}"
            raise BadInput(cause, "Correct --metrics.") from None
        with server:
            try:
                yield
            finally:
                server.shutdown()
