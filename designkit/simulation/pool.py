"""Processes that play: on this machine's cores, or on a Dask cluster."""

import atexit
import gc
import os
import shutil
import signal
import sys
import tempfile
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from multiprocessing import Pipe
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from designkit.errors import DesignError, UsageError
from designkit.simulation.rules import watchdog

T = TypeVar("T")

WORKER_ENVIRONMENT = {
    # Rules that loop over a set of words then play the same everywhere. This is the value that Dask uses.
    "PYTHONHASHSEED": "6640",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
MOST_JOBS = 60  # Windows cannot wait on more
WORKER_WAIT = 20  # seconds that a cluster may be without a worker


@dataclass(frozen=True)
class Pool:
    executor: Executor
    workers: int
    stack_folder: Path | None = None  # where a worker that its watchdog ends leaves the cause
    check: Callable[[], None] | None = None  # called during long waits; raises if no result can come

    def map(self, work: Callable[..., T], tasks: Iterable[tuple[Any, ...]], ahead: int = 0) -> Iterator[T]:
        """Results in the order of the tasks. Only a few are under way at once, so memory stays flat.

        `ahead` sets how many, for tasks that depend on the results so far.
        """
        submitted = (self.executor.submit(work, *task) for task in tasks)
        waiting: deque[Future[T]] = deque()
        try:
            waiting.extend(islice(submitted, ahead or 3 * self.workers))
            while waiting:
                yield self.wait(waiting.popleft())
                waiting.extend(islice(submitted, 1))
        except BrokenExecutor:
            if self.stack_folder and (error := watchdog.killed_error(self.stack_folder)):
                raise error from None
            cause = "A process that was playing the game died."
            raise DesignError(cause, "rules.py", "Look for something that uses up all the memory.") from None

    def run(self, work: Callable[..., T], *arguments: Any) -> T:
        return next(self.map(work, [arguments]))

    def wait(self, future: Future[T]) -> T:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        with _exiting_on_sigterm():
            while not done.wait(0.2):  # on Windows, Ctrl-C does not get through a wait without an end
                if self.check:
                    self.check()
        return future.result()


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """Exit in good order, which kills the workers. One that is stuck would not notice a lost parent."""
    main = threading.current_thread() is threading.main_thread()
    if not main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


_shared_lock = threading.Lock()
_shared: list[Pool] = []  # at most one
_shared_stack = ExitStack()
atexit.register(_shared_stack.close)
_lent: ContextVar[Pool | None] = ContextVar("lent", default=None)


def run_in_worker(work: Callable[..., T], *arguments: Any) -> T:
    """For callers with no pool and many small tasks: one worker, which is kept until the program ends."""
    if pool := _lent.get():
        return pool.run(work, *arguments)
    with _shared_lock:
        if not _shared:
            _shared.append(_shared_stack.enter_context(_local(1)))
        try:
            return _shared[0].run(work, *arguments)
        except BaseException:
            _shared.clear()  # it may be dead, or still busy
            _shared_stack.close()
            raise


@contextmanager
def open_pool(jobs: int | None = None, cluster: str | None = None) -> Iterator[Pool]:
    if jobs is not None and jobs < 1:
        raise UsageError(f"{jobs} processes cannot play.", "--jobs", "Give 1 or more.")
    lent = _lent.get()
    with _cluster(cluster) if cluster else nullcontext(lent) if lent else _local(jobs) as pool:
        yield pool


@contextmanager
def one_pool(jobs: int | None) -> Iterator[None]:
    """All that plays in here uses the same workers, which are slow to start."""
    with open_pool(jobs) as pool:
        token = _lent.set(pool)
        try:
            yield
        finally:
            _lent.reset(token)


@contextmanager
def _local(jobs: int | None) -> Iterator[Pool]:
    # Unlike multiprocessing, loky needs no `if __name__ == "__main__"` in the scripts that call us.
    import loky

    # loky replaces a worker that has grown by 300 MB, which loses nothing.
    warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
    workers = min(jobs or loky.cpu_count(), MOST_JOBS)
    lifeline, held = Pipe(duplex=False)
    stacks = Path(tempfile.mkdtemp(prefix="designkit-"))
    executor = loky.ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(lifeline, stacks), env=WORKER_ENVIRONMENT
    )
    try:
        yield Pool(executor, workers, stacks)
    finally:
        executor.shutdown(kill_workers=True)
        lifeline.close()
        held.close()
        shutil.rmtree(stacks, ignore_errors=True)


def _start_worker(lifeline: Any, stacks: Path) -> None:
    with suppress(OSError):  # a program with no console has neither
        os.dup2(2, 1)  # standard output is kept for results, whatever the rules write
    sys.stdout = sys.stderr
    watchdog.allow_killing(stacks)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which reports and ends us
    gc.set_threshold(2000)  # finished games are cheapest to collect while the processor's cache holds them

    def end_with_parent() -> None:
        try:
            lifeline.recv()
        finally:
            shutil.rmtree(stacks, ignore_errors=True)
            os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.core import CommClosedError
    except ImportError:
        raise DesignError("Dask is not installed.", "--cluster", 'pip install "designkit[cluster]"') from None
    remedy = (
        f"Start `dask scheduler`, and `dask worker {address}` where this version of designkit is installed."
    )
    try:
        client: Any = Client(address, timeout=5, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise DesignError(f"No scheduler answers: {error}", address, remedy) from None
    lost = DesignError("The connection to the scheduler was lost.", address, remedy)
    had_workers = asked = monotonic()

    def check() -> None:
        nonlocal had_workers, asked
        if client.status != "running":
            raise lost
        if monotonic() - asked > 1:
            before, asked = asked, monotonic()
            if client.nthreads(callback_timeout=WORKER_WAIT) or asked - before > WORKER_WAIT:
                had_workers = asked
            elif asked - had_workers > WORKER_WAIT:
                raise DesignError(f"The cluster has had no worker for {WORKER_WAIT} s.", address, remedy)

    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_WAIT)
            # Written without designkit's names, so that a worker which lacks it can still answer.
            versions = client.run(eval, "__import__('designkit').__version__", on_error="return")
            from designkit import __version__

            if any(version != __version__ for version in versions.values()):
                raise DesignError(f"A worker does not have designkit {__version__}.", address, remedy)
            yield Pool(client.get_executor(pure=False), sum(client.nthreads().values()), check=check)
        except (TimeoutError, KilledWorker) as error:
            raise DesignError(f"The cluster has no worker that can play: {error}", address, remedy) from None
        except Exception as error:
            if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
                raise lost from None
            raise
