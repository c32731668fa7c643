import gc
import os
import sys
from contextlib import ExitStack, contextmanager

import pytest
from hypothesis import settings

# The tests start hundreds of processes. Without these, each compiles designkit and starts numpy's threads.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000)  # as the command line does

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Every test starts in an empty folder, so that output never lands in the checkout."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_pictures(request, monkeypatch):
    """Drawing a report's cards takes longer than the games. Only tests of pages, or of "pictures", do it."""
    is_about_pages = request.path.parent.name in ("reports", "versions", "release2")
    if not is_about_pages and "pictures" not in request.node.name:
        monkeypatch.setattr("designkit.reports.pages._draw", lambda *_: {})


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESIGNKIT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def forked_children():
    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "linux":
            import forking

            patch.setattr("loky.ProcessPoolExecutor", forking.forked_executor)
            patch.setattr("designkit.web.tasks._start", forking.ForkedTask)
        yield


@pytest.fixture(autouse=True, scope="session")
def kept_workers():
    """A command in this process gets the workers of an earlier one, since starting them costs more than play.

    They are ended as usual after an error, or with work left. This fixture gives what starts new ones.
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
        yield start
    for stack, _ in idle.values():
        stack.close()


@pytest.fixture(scope="session")
def pool():
    """One pool of workers for the tests that call the lab directly."""
    from designkit.simulation.pool import open_pool

    with open_pool(jobs=2) as opened:
        yield opened
