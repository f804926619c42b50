"""Settings for a process that is fabula's alone: the command, or a worker. Never a user's own."""

import atexit
import gc


def prepare_process() -> None:
    # Documents are millions of small objects without cycles, which the collector visits in vain,
    # and a last collection as the process ends would take a third of a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
