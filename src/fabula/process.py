"""Settings for a process that is fabula's alone: the command, or a worker. Never a user's own."""

import gc


def prepare_process() -> None:
    # Documents are millions of small objects without cycles, which the collector visits in vain.
    gc.set_threshold(100_000)
