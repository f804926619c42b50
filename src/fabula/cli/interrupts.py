"""Ctrl-C: one press stops the work, at whatever moment it comes, and shows no traceback."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_CLEARING_UP = 3.0  # seconds after a press in which more are not heard


@contextmanager
def quiet_ctrl_c() -> Iterator[None]:
    """Its handlers stay, since workers are stopped as the process ends."""
    presses: list[float] = []
    report = sys.unraisablehook

    def pressed(*_: object) -> None:
        if not presses or time.monotonic() > presses[-1] + _CLEARING_UP:
            presses.append(time.monotonic())
            raise KeyboardInterrupt

    def swallowed(unraisable: Any) -> None:
        """Python drops what is raised in a finalizer or a callback from C."""
        if not isinstance(unraisable.exc_value, KeyboardInterrupt):
            report(unraisable)
            return
        presses.clear()
        with suppress(RuntimeError):  # the process is ending anyway
            threading.Timer(0.05, _thread.interrupt_main).start()

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # not in the background
        signal.signal(signal.SIGINT, pressed)
        sys.unraisablehook = swallowed
    try:
        yield
    except BaseException:
        if presses:  # a library may have made an error of it, as NumPy does while it is imported
            sys.exit(130)
        raise
