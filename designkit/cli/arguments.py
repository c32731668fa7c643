"""From a command's declaration to Typer's arguments and options."""

import inspect
import re
from collections.abc import Sequence
from contextlib import ExitStack
from inspect import Parameter
from itertools import islice
from json import dumps
from typing import Annotated, Any, get_args, get_origin

import typer
from typer.core import TyperCommand

from designkit.cli.console import progress_bar, say, show_output
from designkit.commands.shared.declaration import Command
from designkit.options import Flag, ReadingOptions, flag_name


class _DashAwareCommand(TyperCommand):
    """Reads a word such as "-1 Curse: 3" as an argument, since no flag looks like that."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with_value = {
            name for each in self.params if not getattr(each, "is_flag", True) for name in each.opts
        }
        flags: list[str] = []
        arguments: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                arguments += words
            elif word[:2] in with_value or re.match(r"--?[^\W\d][\w-]*(=|$)", word):
                flags += [word, *islice(words, int(word in with_value))]
            else:
                arguments.append(word)
        if any(word.startswith("-") for word in arguments):
            args = [*flags, "--", *arguments]
        return super().parse_args(ctx, args)


def add_command(app: typer.Typer, name: str, command: Command, with_flags: bool) -> None:
    def run(**given: Any) -> None:
        _run(command, given)

    vars(run)["__signature__"] = inspect.Signature(_parameters(command) if with_flags else [])
    heading = "Examples:" if len(command.examples) > 1 else "Example:"
    examples = "".join(f"\n  designkit {example}" for example in command.examples)
    # After \b, Typer keeps the lines of a paragraph as they are.
    text = f"{inspect.getdoc(command.body)}\n\n\b\n{heading}{examples}"
    app.command(name, cls=_DashAwareCommand, help=text)(run)


def _run(command: Command, given: dict[str, Any]) -> None:
    as_json = given.pop("json", False)
    parameters = command.signature.parameters
    arguments: list[object] = []
    for name, parameter in parameters.items():
        if parameter.kind is Parameter.VAR_POSITIONAL:
            arguments += given.pop(name) or ()
        elif parameter.kind is not Parameter.KEYWORD_ONLY:
            arguments.append(given.pop(name))
    keywords = {name: value for name, value in given.items() if value is not None}
    with ExitStack() as bar:

        def show(text: str) -> None:
            bar.close()  # a bar would overwrite the command's own lines
            print(text)

        if "progress" in parameters:
            keywords["progress"] = bar.enter_context(progress_bar())
        if "tell" in parameters:
            keywords["tell"] = say
        if "show" in parameters:
            keywords["show"] = show
        if "on_ready" in parameters and as_json:  # a server's result is due as soon as it listens
            keywords["on_ready"] = lambda result: print(dumps(result), flush=True)
        output = command.run(*arguments, **keywords)
    if "on_ready" not in parameters:
        show_output(output, as_json)
    if output.failure:
        raise output.failure
    if output.exit_code:
        raise typer.Exit(output.exit_code)


def _parameters(command: Command) -> list[Parameter]:
    """The command's own flags, then --json, then the flags for reading a list."""
    declared = [(command.signature.parameters[name], flag) for name, flag in command.flags.items()]
    if command.json:
        json = Parameter("json", Parameter.KEYWORD_ONLY, default=False, annotation=bool)
        declared.append((json, Flag("Print the result as JSON.")))
    declared.sort(key=lambda each: each[0].name in ReadingOptions.__annotations__)
    return [_typer_parameter(parameter, flag) for parameter, flag in declared]


def _typer_parameter(parameter: Parameter, flag: Flag) -> Parameter:
    value_type, default = _value_type(parameter.annotation), parameter.default
    if parameter.kind is Parameter.KEYWORD_ONLY:
        name = flag_name(parameter.name)
        if value_type is bool and default is not False:
            name += f"/--no-{name[2:]}"
        names = [name, *filter(None, [flag.short])]
        info = typer.Option(
            *names, help=flag.help, metavar=flag.metavar, min=flag.minimum, hidden=flag.hidden
        )
    else:
        info = typer.Argument(help=flag.help, metavar=flag.metavar)
    if parameter.kind is Parameter.VAR_POSITIONAL:
        value_type = list[str]
        default = None if (flag.metavar or "").startswith("[") else Parameter.empty  # [GAME]... is optional
    annotation: Any = Annotated[value_type, info]
    return Parameter(
        parameter.name,
        Parameter.KEYWORD_ONLY,
        default=None if default == () else default,
        annotation=annotation,
    )


def _value_type(annotation: Any) -> Any:
    """What the command line gives for a Python type. A flag that takes several texts may be repeated."""
    choices = get_args(annotation) or [annotation]
    for choice in choices:
        if get_origin(choice) is Sequence and _value_type(get_args(choice)[0]) is str:
            return list[str]
    return next(kind for kind in (str, float, int, bool) if kind in choices)
