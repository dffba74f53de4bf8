# SPDX-License-Identifier: Apache-2.0
"""`make pages`: writes the manual's generated parts again from the committed figures."""

from lab.bench.figures import COMMITTED, Figures
from lab.checkout import run_tool
from lab.pages import marked_tables

run_tool(lambda: marked_tables.publish(Figures.read(COMMITTED)))
