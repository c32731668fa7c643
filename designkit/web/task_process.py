"""The child process. It reads one pickled job, and writes pickled messages: last None, or a DesignError."""

import os
import pickle
import signal
import sys

from designkit.errors import DesignError
from designkit.web.error_state import error_state
from designkit.web.tasks import in_background


def main() -> None:
    # The pipes get other numbers, so that a print() or an input() in rules.py cannot disturb them.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    job = pickle.load(incoming)

    def send(message: object) -> None:
        pickle.dump(message, outgoing)
        outgoing.flush()

    def exit_with_the_server() -> None:
        os.read(incoming.fileno(), 1)
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGTERM)
        os._exit(1)

    in_background(exit_with_the_server)
    if sys.platform != "win32":
        os.nice(3)  # redrawing comes first; any more, and a busy machine would starve the playtest
    try:
        job.run(send)
        send(None)
    except Exception as error:
        send(DesignError(**error_state(error)))
