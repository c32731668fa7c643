"""Made `workspace/output` and `recorded.json`.

It is only for release 1 (commit 3757544): `PYTHONPATH=tests python tests/release1/record.py`.
"""

import inspect
import shutil
from contextlib import chdir
from pathlib import Path

import typer
from pinning import as_command, as_function, in_a_copy, text_of, write_recorded
from release1_calls import CALLS

import designkit
from designkit.cli import _app

HERE = Path(__file__).resolve().parent


def fill_output():
    shutil.rmtree(HERE / "workspace/output", ignore_errors=True)
    with chdir(HERE / "workspace"):
        designkit.export("harbour", to="png")
        designkit.playtest("harbour", bots="random", games=20, jobs=1)
        designkit.print("harbour", lang="es")
        designkit.print("harbour")
        texts = {name: text_of(f"output/harbour/{name}") for name in ("cards.pdf", "cards.es.pdf")}
        Path("output/harbour/cards.es.pdf").unlink()
    return texts


def parameters(function):
    return {
        name: {"kind": each.kind.name, "required": each.default is each.empty}
        for name, each in inspect.signature(function).parameters.items()
        if each.kind is not each.VAR_KEYWORD
    }


def main():
    texts = fill_output()
    commands = typer.main.get_command(_app()).commands
    recorded = {
        "names": [name for name in dir(designkit) if name != "__version__"],
        "flags": {
            name: [
                flag
                for each in command.params
                for flag in each.opts + each.secondary_opts
                if flag[0] == "-" and not each.hidden
            ]
            for name, command in commands.items()
        },
        "parameters": {name: parameters(designkit._find(name)) for name in commands},
        "texts": texts,
        "results": {name: in_a_copy(HERE, as_function, call) for name, call in CALLS.items()},
    }
    for name, call in CALLS.items():
        assert in_a_copy(HERE, as_command, call).keys() == recorded["results"][name].keys(), name
    write_recorded(HERE, recorded)


if __name__ == "__main__":
    main()
