"""Messages and progress, reported through the logger "graphsim".

Messages are logged as warnings, which Python prints on standard error when logging is not set up.
A program that adds a handler gets them there, with progress as INFO records in place of bars.
A level above WARNING silences both.
What a measure guesses that a text means is logged as INFO on the child logger "graphsim.guesses".
"""

import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from graphsim.io.errors import shortened

T = TypeVar("T")
QUIET_SECONDS = 2.0  # work that ends sooner shows no progress
TERMINAL_REFRESH_SECONDS = 0.2
LOG_REFRESH_SECONDS = 10.0
LONGEST_MESSAGE_LINE = 1000  # characters

logger = logging.getLogger("graphsim")
guess_logger = logger.getChild("guesses")
_showing = threading.Lock()  # one bar at a time, so that the steps of a step get none


class _StandardError(logging.Handler):
    """Prints to whatever `sys.stderr` is when the message comes, unless it has just said the same."""

    _last = ""

    def emit(self, record: logging.LogRecord) -> None:
        message = self.format(record)
        if message != self._last:
            print(message, file=sys.stderr, flush=True)
        self._last = message


@contextmanager
def on_standard_error() -> Iterator[None]:
    """Send messages and bars to standard error alone, however logging is set up. It is for front ends."""
    handlers, level, propagate = logger.handlers, logger.level, logger.propagate
    logger.handlers = [_StandardError()]
    logger.setLevel(logging.WARNING)
    logger.propagate = False
    try:
        yield
    finally:
        logger.handlers = handlers
        logger.setLevel(level)
        logger.propagate = propagate


def bounded(message: str) -> str:
    """A message that does not flood a terminal, even if it quotes a huge text."""
    return "\n".join(shortened(line, LONGEST_MESSAGE_LINE) for line in message.split("\n"))


def say(message: str) -> None:
    """Tell the user what is being downloaded, built, discarded or left out."""
    logger.warning(bounded(message), stacklevel=2)


def guessed(text: str, reading: str) -> None:
    """Record that a measure took a text that it does not know for something else."""
    guess_logger.info("Read %r as %r.", text, reading)


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the steps, and show progress once they have taken long enough to need it."""
    began = time.monotonic()
    remaining = iter(steps)
    for done, step in enumerate(remaining, 1):
        yield step
        if time.monotonic() - began > QUIET_SECONDS and done != total and _showing.acquire(blocking=False):
            show = _with_bar if _messages_go_to_standard_error() else _with_log_records
            try:
                yield from show(remaining, label, done, total)
            finally:
                _showing.release()


def _messages_go_to_standard_error() -> bool:
    if not logger.isEnabledFor(logging.WARNING):
        return False
    return not logger.hasHandlers() or any(isinstance(handler, _StandardError) for handler in logger.handlers)


def _with_bar(steps: Iterator[T], label: str, done: int, total: int | None) -> Iterable[T]:
    from tqdm import tqdm

    interval = TERMINAL_REFRESH_SECONDS if sys.stderr.isatty() else LOG_REFRESH_SECONDS
    return tqdm(steps, label, total, initial=done, leave=False, mininterval=interval, unit=" steps")


def _with_log_records(steps: Iterator[T], label: str, done: int, total: int | None) -> Iterable[T]:
    of_total = "" if total is None else f" of {total}"
    next_record = time.monotonic()
    for count, step in enumerate(steps, done):
        if time.monotonic() >= next_record:
            logger.info("%s: %d%s steps", label, count, of_total)
            next_record = time.monotonic() + LOG_REFRESH_SECONDS
        yield step
