import threading
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from types import SimpleNamespace

import pytest
from seats import Server

import designkit


@pytest.fixture
def serve():
    servers = []
    yield lambda *arguments, **more: servers.append(Server(*arguments, **more)) or servers[-1]
    for server in servers:
        server.stop()


@pytest.fixture
def table():
    """A table in this process, for tests that need not kill it. Gives its `links` and its `host`."""
    done, runs = threading.Event(), []

    def start(game, **options):
        ready = Future()

        def wait(result):
            ready.set_result(SimpleNamespace(**result))
            done.wait()
            raise KeyboardInterrupt

        usual = {"bots": "random", "pace": 0, "port": 0, "open": False, "on_ready": wait}
        runs.append(threads.submit(designkit.table, game, **usual | options))
        return next(as_completed([ready, runs[-1]])).result()

    with ThreadPoolExecutor(4) as threads:
        yield start
        done.set()
    for run in runs:
        run.result()
