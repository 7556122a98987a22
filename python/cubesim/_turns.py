"""A process has one simulation engine, so its threads take turns."""

import atexit
import os
import threading

from . import _core

turn = threading.RLock()


def _keep_the_turn() -> None:
    """No daemon thread may be inside the library while the interpreter is taken down."""
    while not turn.acquire(timeout=0.05):
        _core.interrupt()


atexit.register(_keep_the_turn)
# A child must not inherit an engine that is in the middle of a run.
os.register_at_fork(before=turn.acquire, after_in_parent=turn.release, after_in_child=turn.release)
