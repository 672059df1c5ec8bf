"""Show a front end's user what the measures guessed that their texts mean."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from graphsim.io.progress import guess_logger, say

MOST_SHOWN = 20
HINT = "--no-guess turns guessing off."

_collecting = threading.Lock()  # the threads of a process share the logger


class _Listener(logging.Handler):
    def __init__(self, hear: Callable[[str], None]) -> None:
        super().__init__()
        self.hear = hear

    def emit(self, record: logging.LogRecord) -> None:
        self.hear(record.getMessage())


@contextmanager
def _listening(hear: Callable[[str], None]) -> Iterator[None]:
    """Hand the message of each guess to `hear`, and to nothing else."""
    handlers, level, propagate = guess_logger.handlers, guess_logger.level, guess_logger.propagate
    guess_logger.handlers = [_Listener(hear)]
    guess_logger.setLevel(logging.INFO)
    guess_logger.propagate = False
    try:
        yield
    finally:
        guess_logger.handlers = handlers
        guess_logger.setLevel(level)
        guess_logger.propagate = propagate


@contextmanager
def collected() -> Iterator[list[str]]:
    """Gather the messages of the guesses that are made meanwhile."""
    messages: list[str] = []
    with _collecting, _listening(messages.append):
        yield messages


def repeat(messages: Iterable[str]) -> None:
    """Log guesses that were heard in another process."""
    for message in messages:
        guess_logger.info(message)


@contextmanager
def shown() -> Iterator[None]:
    """Say each different guess once. After the first few they are only counted."""
    heard: set[str] = set()

    def hear(message: str) -> None:
        if message not in heard:
            heard.add(message)
            if len(heard) <= MOST_SHOWN:
                say(message)

    with _listening(hear):
        yield
    if len(heard) > MOST_SHOWN:
        say(f"{len(heard):,} guesses were made, of which the first {MOST_SHOWN} are shown. {HINT}")
    elif heard:
        say(HINT)
