"""The one way to start a child process, and to run a function in one under limits of time and memory.

A few bytes of an SVG or a workbook can ask for hours or gigabytes, and the libraries that read them are not
Python and cannot be stopped from within.
"""

import sys
from collections.abc import Callable
from contextlib import suppress

_REFUSED = 3  # the exit code of a child whose function raised an exception


class TooSlow(Exception):
    """The child was ended at its limit of time."""


class TooLarge(Exception):
    """The child ran out of memory, or crashed."""


def python_command(module: str, call: str) -> list[str]:
    """Runs `module.call` with our designkit and libraries, and nothing from the designer's folder."""
    folders = [entry for entry in sys.path if entry]
    return [
        sys.executable,
        "-P",
        "-c",
        f"import sys; sys.path[:] = {folders!a}; import {module}; {module}.{call}",
    ]


def run_limited(
    function: Callable[..., bytes], data: bytes, *arguments: str | int, seconds: float, memory: int
) -> bytes:
    """`function(data, *arguments)` in a child. An exception there is a ValueError here, with its message.

    The limit of memory is in bytes. Windows has none, and macOS may refuse it.
    """
    import subprocess

    call = f"serve({function.__module__!a}, {function.__name__!a}, {arguments!a}, {memory})"
    try:
        done = subprocess.run(
            python_command(__name__, call), input=data, capture_output=True, timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired:
        raise TooSlow from None
    if done.returncode == _REFUSED:
        raise ValueError(done.stdout.decode(errors="replace"))
    if done.returncode:
        raise TooLarge
    return done.stdout


def serve(module: str, name: str, arguments: tuple[str | int, ...], memory: int) -> None:
    """The child's side of `run_limited`."""
    from importlib import import_module

    function = getattr(import_module(module), name)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # a lower limit stands
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # no dump in the designer's folder
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        sys.stdout.buffer.write(function(sys.stdin.buffer.read(), *arguments))
    except MemoryError:
        raise
    except BaseException as error:  # the panics of libraries in Rust are not Exceptions
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(_REFUSED)
