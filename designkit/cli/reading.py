"""The flags that override what is guessed about a list, for every command that reads one."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

_FLAGS: dict[str, tuple[Any, str, str]] = {
    "sheet": (str, "NAME", "Read only this sheet of a workbook."),
    "header": (int, "ROW", "The row that names the columns; 0 for none."),
    "columns": (str, "A:F", "Read only these columns."),
    "name_column": (str, "COLUMN", "The column of names: a header, a letter or none."),
    "count_column": (str, "COLUMN", "The column of counts: a header, a letter or none."),
    "separator": (str, "MARK", "comma, semicolon, tab or pipe."),
    "encoding": (str, "NAME", "Such as utf-8 or cp1250."),
    "decimal": (str, "MARK", "comma or point."),
    "keep_rows": (str, "ROWS", "Rows that are cards, whatever they look like: 7,12..14."),
    "skip_rows": (str, "ROWS", "Rows to leave out."),
    "allow_folder": (list[str], "FOLDER", "Let cells and templates use files in this folder."),
    "refresh": (bool, "", "Fetch a Google Sheet again."),
}


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's `reading` parameter into the flags, and hand it those that were given."""

    @wraps(command)
    def with_flags(**arguments: Any) -> None:
        flags = {name: arguments.pop(name) for name in _FLAGS}
        command(**arguments, reading={name: value for name, value in flags.items() if value is not None})

    parameters = [each for each in inspect.signature(command).parameters.values() if each.name != "reading"]
    for name, (kind, metavar, text) in _FLAGS.items():
        option = typer.Option(f"--{name.replace('_', '-')}", metavar=metavar or None, help=text)
        annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        )
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_flags
