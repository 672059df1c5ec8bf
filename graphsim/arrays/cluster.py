"""Map a function over shards, on this machine's cores or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar
from uuid import uuid4

from graphsim.arrays.jit import CORES
from graphsim.io.errors import ServerError
from graphsim.io.settings import require

R = TypeVar("R")
CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 30
JOBS_A_DASK_WORKER = 2  # one that runs and one that waits


class Future(Protocol):
    """What the futures of threads and of Dask have in common."""

    def result(self) -> Any: ...


class Workers(NamedTuple):
    submit: Callable[..., Future]
    ahead: int  # how many jobs may be under way

    def map(self, function: Callable[..., R], jobs: Iterable[tuple[object, ...]]) -> Iterator[R]:
        """Results in order. Only a few jobs are taken ahead, so that memory stays flat."""
        running: deque[Future] = deque()
        for job in jobs:
            running.append(self.submit(function, *job))
            if len(running) > self.ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def workers(scheduler: str | None = None) -> AbstractContextManager[Workers]:
    """Threads, or the workers of the Dask scheduler at this address.

    >>> with workers() as pool:
    ...     list(pool.map(pow, [(2, 3), (3, 2)]))
    [8, 9]
    """
    return _threads() if scheduler is None else _dask_workers(scheduler)


@contextmanager
def _threads() -> Iterator[Workers]:
    pool = ThreadPoolExecutor(CORES)
    try:
        yield Workers(pool.submit, CORES)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _dask_workers(scheduler: str) -> Iterator[Workers]:
    distributed = require("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ServerError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise ServerError(f"The Dask scheduler at {scheduler} has no workers.") from error

        def submit(function: Callable[..., R], *arguments: object) -> Future:
            # Bound to the function, the arguments are not searched for Dask's own keys and tasks.
            return client.submit(partial(function, *arguments), pure=False, key=f"graphsim-{uuid4()}")

        try:
            yield Workers(submit, JOBS_A_DASK_WORKER * len(client.nthreads()))
        except (distributed.KilledWorker, CancelledError) as error:
            raise ServerError(
                f"The Dask cluster at {scheduler} could not finish the work: {error}"
            ) from error
