"""Settings for a process that is fabula's alone: the command, or a worker. Never a user's own."""

import atexit
import gc
import os
import signal
import threading
import time


def prepare_process() -> None:
    # Documents are millions of small objects without cycles, which the collector visits in vain,
    # and a last collection as the process ends would take a third of a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def prepare_worker(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it even if that is killed outright."""

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere a process keeps the id of a parent that has gone
        threading.Thread(target=follow, daemon=True).start()
