"""Compiling inner loops with Numba.

A user's first run waits for the compiler, so keep to plain loops. Assigning an array to a slice
takes 1.5 s to compile, a sort 1 s, and each array expression or reduction 0.1 to 0.3 s.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F, fastmath: bool = False) -> F:
    """Compile on the first call. The code is kept beside the source, or in the user's cache."""
    compiled: Any = njit(nogil=True, fastmath=fastmath)(function)
    with suppress(RuntimeError):  # neither may be written to, so each process compiles for itself
        compiled.enable_caching()
    return cast(F, compiled)


def subroutine(function: F) -> F:
    """For kernels of the same module to call. It compiles sooner, but Python runs it as it is."""
    return register_jitable(function)
