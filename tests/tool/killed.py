# SPDX-License-Identifier: Apache-2.0
"""Usage: killed.py STEP ARGUMENT...

Runs the command, and kills it just before or after that one of its writes to the disk.
"""

import os
import signal
import sys
from itertools import count
from unittest.mock import patch

from ioe._authority import authority, key_files
from ioe._cli import run
from ioe._files import files

steps = count()


def fatal(function):
    def step():
        if next(steps) == int(sys.argv[1]):
            os.kill(os.getpid(), signal.SIGKILL)

    def wrapped(*arguments):
        step()
        function(*arguments)
        step()

    return wrapped


patch.object(key_files, "BATCH", 2).start()
# With more writers, the steps have no order, and a kill tears another thread's draft.
patch.object(files, "WRITERS", 1).start()
os.fsync, authority.put = fatal(os.fsync), fatal(authority.put)
sys.exit(run(sys.argv[2:]))
