import os
import sys
from contextlib import ExitStack, contextmanager

import pytest
from hypothesis import settings

# The tests start hundreds of processes. Without these, each compiles designkit and starts numpy's threads.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Every test starts in an empty folder, so that output never lands in the checkout."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESIGNKIT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def kept_workers():
    """A command in this process gets the workers of an earlier one, since starting them costs more than play.

    They are ended as usual after an error, or with work left. Commands in a new process start their own.
    """
    from designkit.simulation import pool as pools

    start, idle = pools._local, {}

    @contextmanager
    def lend(jobs):
        stack, pool = idle.pop(jobs, None) or (ExitStack(), None)
        with stack:
            pool = pool or stack.enter_context(start(jobs))
            yield pool
            if not (pool.executor._flags.broken or pool.executor._pending_work_items or jobs in idle):
                idle[jobs] = stack.pop_all(), pool

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pools, "_local", lend)
        yield
    for stack, _ in idle.values():
        stack.close()


@pytest.fixture(scope="session")
def pool():
    """One pool of workers for the tests that call the lab directly."""
    from designkit.simulation.pool import open_pool

    with open_pool(jobs=2) as opened:
        yield opened
