"""Map a function over shards, on this machine's cores or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from graphsim.arrays.jit import CORES
from graphsim.io.errors import ServerError
from graphsim.io.settings import require

R = TypeVar("R")


class Workers(NamedTuple):
    submit: Callable[..., Any]  # gives a future
    ahead: int

    def map(self, function: Callable[..., R], jobs: Iterable[tuple[Any, ...]]) -> Iterator[R]:
        """Results in order. Only a few jobs are taken ahead, so that memory stays flat."""
        running: deque[Any] = deque()
        for job in jobs:
            running.append(self.submit(function, *job))
            if len(running) > self.ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def workers(scheduler: str | None = None) -> Iterator[Workers]:
    if scheduler is None:
        pool = ThreadPoolExecutor(CORES)
        try:
            yield Workers(pool.submit, CORES)
        finally:
            pool.shutdown(cancel_futures=True)
        return
    distributed = require("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ServerError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError as error:
            raise ServerError(f"The Dask scheduler at {scheduler} has no workers.") from error

        def submit(function: Callable[..., R], *arguments: Any) -> Any:
            return client.submit(partial(function, *arguments), pure=False, key=f"graphsim-{uuid4()}")

        try:
            yield Workers(submit, 2 * len(client.nthreads()))
        except (distributed.KilledWorker, CancelledError) as error:
            raise ServerError(
                f"The Dask cluster at {scheduler} could not finish the work: {error}"
            ) from error
