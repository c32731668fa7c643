"""Processes that play: on this machine's cores, or on a Dask cluster."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from multiprocessing import Pipe
from typing import Any, TypeVar

from designkit.errors import DesignError, UsageError

T = TypeVar("T")

WORKER_ENVIRONMENT = {
    # Rules that loop over a set of words then play the same everywhere. This is the value that Dask uses.
    "PYTHONHASHSEED": "6640",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
MOST_JOBS = 60  # Windows cannot wait on more


@dataclass(frozen=True)
class Pool:
    executor: Executor
    workers: int

    def map(self, work: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """Results in the order of the tasks. Only a few are under way at once, so memory stays flat."""
        submitted = (self.executor.submit(work, *task) for task in tasks)
        waiting: deque[Future[T]] = deque()
        try:
            waiting.extend(islice(submitted, 3 * self.workers))
            while waiting:
                result = _wait(waiting.popleft())
                waiting.extend(islice(submitted, 1))
                yield result
        except BrokenExecutor:
            cause = "A process that was playing the game died."
            raise DesignError(cause, "rules.py", "Look for something that uses up all the memory.") from None

    def run(self, work: Callable[..., T], *arguments: Any) -> T:
        return next(self.map(work, [arguments]))


def _wait(future: Future[T]) -> T:
    done = threading.Event()
    future.add_done_callback(lambda _: done.set())
    while not done.wait(0.2):  # on Windows, Ctrl-C does not get through a wait without an end
        pass
    return future.result()


@contextmanager
def open_pool(jobs: int | None = None, cluster: str | None = None) -> Iterator[Pool]:
    if jobs is not None and jobs < 1:
        raise UsageError(f"{jobs} processes cannot play.", "--jobs", "Give 1 or more.")
    with _cluster(cluster) if cluster else _local(jobs) as pool:
        yield pool


@contextmanager
def _local(jobs: int | None) -> Iterator[Pool]:
    # Unlike multiprocessing, loky needs no `if __name__ == "__main__"` in the scripts that call us.
    import loky

    workers = min(jobs or loky.cpu_count(), MOST_JOBS)
    lifeline, held = Pipe(duplex=False)
    executor = loky.ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(lifeline,), env=WORKER_ENVIRONMENT
    )
    try:
        yield Pool(executor, workers)
    finally:
        executor.shutdown(kill_workers=True)
        lifeline.close()
        held.close()


def _start_worker(lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which reports and ends us
    gc.set_threshold(2000)  # finished games are cheapest to collect while the processor's cache holds them

    def end_with_parent() -> None:
        try:
            lifeline.recv()
        finally:
            os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise DesignError("Dask is not installed.", "--cluster", 'pip install "designkit[cluster]"') from None
    remedy = (
        f"Start `dask scheduler`, and `dask worker {address}` where this version of designkit is installed."
    )
    try:
        client: Any = Client(address, timeout=5, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise DesignError(f"No scheduler answers: {error}", address, remedy) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=20)
            # Written without designkit's names, so that a worker which lacks it can still answer.
            versions = client.run(eval, "__import__('designkit').__version__", on_error="return")
            from designkit import __version__

            if any(version != __version__ for version in versions.values()):
                raise DesignError(f"A worker does not have designkit {__version__}.", address, remedy)
            yield Pool(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (TimeoutError, KilledWorker) as error:
            raise DesignError(f"The cluster has no worker that can play: {error}", address, remedy) from None
