"""Messages and progress, both on standard error."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
QUIET_SECONDS = 2.0
_showing = threading.Lock()  # one bar at a time, so that the steps of a step get none


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the steps, with a progress bar once they have taken long enough to need one."""
    began = time.monotonic()
    remaining = iter(steps)
    for done, step in enumerate(remaining, 1):
        yield step
        if time.monotonic() - began > QUIET_SECONDS and done != total and _showing.acquire(blocking=False):
            from tqdm import tqdm

            interval = 0.2 if sys.stderr.isatty() else 10
            try:
                yield from tqdm(
                    remaining, label, total, initial=done, leave=False, mininterval=interval, unit=" steps"
                )
            finally:
                _showing.release()
