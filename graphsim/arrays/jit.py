"""Kernels: plain Python functions over arrays that Numba compiles when the work is worth it.

Importing Numba takes longer than a whole `graphsim compare`, so a kernel can also run as the Python
that it is. Kernels release the GIL and `spread` runs them on short-lived threads; unlike Numba's own
thread pools, that is safe from many threads and after a fork.

With NUMBA_DISABLE_JIT=1 nothing is compiled, so a debugger can step through every kernel.
"""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from graphsim.io.progress import track
from graphsim.io.versions import code_version

P = ParamSpec("P")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
PATIENCE_SECONDS = 0.05  # a kernel that has been interpreted for this long is compiled
MOST_INTERPRETED_STEPS = 1000
VERSION_MARK = "_version_"

_helpers: list[Callable[..., Any]] = []
_registered: set[Callable[..., Any]] = set()


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels may call. It stays an ordinary function."""
    _helpers.append(function)
    return function


def _named_by_version(function: Callable[..., Any]) -> FunctionType:
    """A copy of a function with the version of its code in its name.

    Numba watches only a kernel's own file, but names its cache after the kernel. With this name, a change
    to a helper or a constant in another file is compiled too.
    """
    assert isinstance(function, FunctionType)
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = f"{function.__qualname__}{VERSION_MARK}{code_version(function)}"
    return copy


def _drop_other_versions(cache: Path, versioned: FunctionType) -> None:
    """Delete what Numba compiled from other versions of a kernel."""
    module = Path(versioned.__code__.co_filename).stem
    name, _, version = versioned.__qualname__.rpartition(VERSION_MARK)
    for file in cache.glob(f"{module}.{name}{VERSION_MARK}*"):
        if version not in file.name:
            with suppress(OSError):
                file.unlink()


class Kernel(Generic[P, R]):
    def __init__(self, function: Callable[P, R], allocates: bool = True) -> None:
        self.function = function
        self.allocates = allocates
        self.interpreted_seconds = 0.0

    @cached_property
    def compiled(self) -> Callable[P, R]:
        import numba.extending

        if numba.config.DISABLE_JIT:
            # Compiled code gives infinity and NaN without a warning.
            return np.errstate(divide="ignore", invalid="ignore")(self.function)
        for function in _helpers:
            if function not in _registered:
                numba.extending.register_jitable(error_model="numpy", forceinline=True)(function)
                _registered.add(function)
        self.interpreted_seconds = float("inf")  # from now on, `sized` gives the compiled version
        versioned = _named_by_version(self.function)
        jit = numba.njit(nogil=True, error_model="numpy", _nrt=self.allocates)(versioned)
        try:
            jit.enable_caching()
        except RuntimeError:  # nowhere to write the cache: compile in each process
            return jit
        _drop_other_versions(Path(jit.stats.cache_path), versioned)
        return jit

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.compiled(*args, **kwargs)

    def sized(self, steps: int) -> Callable[P, R]:
        """The quickest way to do this much work: interpreted while it is small and has cost little."""
        if self.interpreted_seconds > PATIENCE_SECONDS or steps > MOST_INTERPRETED_STEPS:
            return self.compiled
        return self._interpret

    def _interpret(self, *args: P.args, **kwargs: P.kwargs) -> R:
        began = time.perf_counter()
        result = self.function(*args, **kwargs)
        self.interpreted_seconds += time.perf_counter() - began
        return result


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    return Kernel(function)


def lean_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """A kernel that makes no arrays, and so can do without counting references to them in its inner loops."""
    return Kernel(function, allocates=False)


def slices(total: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, min(start + step, total)) for start in range(0, total, step)]


def spread(
    work: Callable[[slice], R], total: int, step: int, label: str = "Scoring", threads: int = CORES
) -> list[R]:
    """Run `work` on each slice of `range(total)`, on all cores. Ctrl-C is heard between slices."""
    parts = slices(total, step)
    if len(parts) < 2:
        return [work(part) for part in parts]
    pool = ThreadPoolExecutor(threads)
    try:
        results: Iterator[R] = pool.map(work, parts)
        return list(track(results, label, len(parts)))
    finally:
        pool.shutdown(cancel_futures=True)
