"""Workers and the live page's tasks, forked from a process that has already imported designkit.

Importing costs a second each time, which is more than most tests play. Commands that a test runs in a new
process start their children as they do for users.
"""

import os
import sys
from functools import cache
from multiprocessing import forkserver, get_context
from unittest.mock import patch

import loky

from designkit.simulation.pool import WORKER_ENVIRONMENT

IMPORTED = [
    "forking",
    "designkit.analysis.playtesting",
    "designkit.faces.renderer",
    "designkit.graphics.raster",
    "designkit.printing",
    "designkit.reports.pages",
    "designkit.rulebooks",
    "designkit.web.task_process",
]
_Executor = loky.ProcessPoolExecutor


@cache
def _context():
    forkserver.set_forkserver_preload(IMPORTED)
    with patch.dict(os.environ, WORKER_ENVIRONMENT, PYTHONPATH=os.pathsep.join(sys.path)):
        forkserver.ensure_running()
    return get_context("forkserver")


def forked_executor(*arguments, **how):
    return _Executor(*arguments, context=_context(), **how)


class ForkedTask:
    """As much of a `Popen` as `Task` uses."""

    def __init__(self):
        (its_input, jobs), (messages, its_output) = _context().Pipe(False), _context().Pipe(False)
        with its_input, jobs, messages, its_output:
            child = _context().Process(target=_run_task, args=(its_input, its_output, dict(os.environ)))
            child.start()
            self.stdin = os.fdopen(os.dup(jobs.fileno()), "wb")
            self.stdout = os.fdopen(os.dup(messages.fileno()), "rb")
        self.pid, self.kill, self.wait = child.pid, child.kill, child.join


def _run_task(its_input, its_output, environment):
    from designkit.web.task_process import main

    os.setsid()
    os.environ.update(environment)
    with its_input, its_output:
        os.dup2(its_input.fileno(), 0)
        os.dup2(its_output.fileno(), 1)
    main()
