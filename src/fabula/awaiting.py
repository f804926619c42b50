"""Waiting for asynchronous work in a way that Ctrl-C can end."""

from collections.abc import Coroutine
from contextlib import closing
from typing import Any, TypeVar

Result = TypeVar("Result")


def awaited(work: Coroutine[Any, Any, Result]) -> Result:
    """Run it in a thread, since a notebook's own already runs a loop. Ctrl-C cancels it."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
        task = loop.create_task(work)
        try:
            return thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)
