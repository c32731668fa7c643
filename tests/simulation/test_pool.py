"""Results do not depend on where the games are played, and no process is left behind."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from tabletop import GAMES
from workbench import write_game

import designkit
from designkit.simulation import pool as pools

SETS_OF_WORDS = """
    from designkit import Game

    class Sets(Game):
        def turn(self, player):
            name = player.choose("Name one", list({card.name for card in self.deck}))
            card = self.random.choice(list(set(self.deck)))
            self.track(name + card.name)
            self.end("done", winners=[player])
"""


def wait_for(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("waited for a minute")


@pytest.mark.slow
@pytest.mark.parametrize("bots", ["random", "learner,search:4,random"])
def test_jobs_and_the_cache_change_nothing(bots, monkeypatch):
    results = []
    for jobs, cache in [(1, "a"), (3, "b"), (2, "b")]:
        monkeypatch.setenv("DESIGNKIT_CACHE", str(Path(cache).resolve()))
        results.append(designkit.playtest(GAMES / "draft", bots=bots, games=40, train=70, jobs=jobs))
    assert results[0] == results[1] == results[2]


@pytest.mark.slow
def test_rules_that_loop_over_sets_repeat_too_in_a_script_that_has_no_main_guard():
    write_game({"cards.csv": "name\nOwl\nFox\nElk\nBat\n", "rules.py": SETS_OF_WORDS})
    call = "designkit.playtest('game', games=200, bots='random', jobs=1)"
    Path("script.py").write_text(f"import json, designkit\nprint(json.dumps({call}))")
    printed = subprocess.check_output([sys.executable, "script.py"], text=True, timeout=120)
    assert printed == json.dumps(designkit.playtest("game", games=200, bots="random")) + "\n"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("how", ["ctrl-c", "killed"])
def test_a_stopped_run_leaves_no_process(how):
    rules = (
        SETS_OF_WORDS
        + "\n        def setup(self):\n            self.random.random() < 0.001 and print('far in')\n"
    )
    game = write_game({"cards.csv": "name\nOwl\n", "rules.py": rules})
    command = [sys.executable, "-m", "designkit", "playtest", game, "--bots", "random", "--games", "99999999"]
    with Path("log").open("w") as log:
        process = subprocess.Popen(
            [*command, "--json", "--jobs", "2"], stdout=subprocess.PIPE, stderr=log, start_new_session=True
        )

    def all_gone():
        listed = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True).splitlines()
        return not any(line.split()[0] == str(process.pid) and "Z" not in line for line in listed)

    try:
        wait_for(lambda: Path("log").read_text().count("far in") > 9)
        if how == "killed":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        printed = process.communicate(timeout=60)[0]
        wait_for(all_gone)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    if how == "ctrl-c":
        result = json.loads(printed)
        assert process.returncode == 130 and result["interrupted"] and 0 < result["games"] < 99999999
        assert "Traceback" not in Path("log").read_text()


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_result(monkeypatch):
    pytest.importorskip("distributed", reason="needs the extra 'cluster'")
    Path("elsewhere").mkdir()
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        environment = os.environ | {"PYTHONHASHSEED": "6640"}  # as a nanny would set it
        started.append(subprocess.Popen(command, cwd="elsewhere", env=environment, stderr=subprocess.DEVNULL))

    def end_a_worker(stage, done, total):
        if stage == "Playing" and done:
            started[-1].kill()

    game = write_game({file.name: file.read_bytes() for file in (GAMES / "draft").glob("*.*")})
    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        file = Path("elsewhere/scheduler.json")
        address = json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "2", "--no-nanny")
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        monkeypatch.setenv("DESIGNKIT_CACHE", "remote")
        remote = designkit.playtest(game, games=300, train=40, cluster=address, progress=end_a_worker)
        assert started[-1].wait(10) != 0
    finally:
        for process in started:
            process.kill()
            process.wait()
    monkeypatch.setenv("DESIGNKIT_CACHE", "local")
    assert remote == designkit.playtest(game, games=300, train=40)


@pytest.mark.slow
@pytest.mark.parametrize(("lost", "words"), [("worker", "no worker"), ("scheduler", "scheduler was lost")])
def test_a_cluster_that_can_no_longer_play_is_explained(monkeypatch, lost, words):
    distributed = pytest.importorskip("distributed", reason="needs the extra 'cluster'")
    monkeypatch.setattr(pools, "WORKER_WAIT", 1.5)
    local = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        pytest.importorskip("dask").config.set({"distributed.comm.timeouts.connect": "2s"}),
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,
        pytest.raises(designkit.DesignError, match=words),
        pools.open_pool(cluster=cluster.scheduler_address) as pool,
    ):
        assert pool.run(abs, -1) == 1
        cluster.sync((cluster.workers[0] if lost == "worker" else cluster.scheduler).close)
        pool.run(abs, -1)
