"""`@command`: one function serves as both the Python function and the command on the command line."""

import inspect
from collections.abc import Callable
from functools import wraps
from inspect import Parameter
from typing import Annotated, Any, Generic, NamedTuple, ParamSpec, TypeVar, get_args, get_origin

from designkit.errors import DesignError, suggest
from designkit.options import Flag, ReadingOptions

P = ParamSpec("P")
R = TypeVar("R")


class Output(NamedTuple, Generic[R]):
    """What a command's body returns. Python callers get `result`; the rest is for the command line."""

    result: R
    summary: Callable[[], str] = str  # the text that is printed without --json
    exit_code: int = 0
    last_message: str = ""
    list_files: bool = True
    failure: DesignError | None = None  # raised to Python callers too, after the summary is shown


class Command(NamedTuple):
    body: Callable[..., Output[Any]]
    signature: inspect.Signature  # with a parameter for each key of the options
    flags: dict[str, Flag]  # by parameter; those without one are for Python alone
    examples: tuple[str, ...]
    json: bool

    def run(self, *arguments: Any, **keywords: Any) -> Output[Any]:
        """Call the body with every option: the given ones, and the defaults of the rest."""
        name, known = self.body.__name__, self.signature.parameters
        for keyword in keywords:
            if keyword not in known:
                raise TypeError(
                    f"{name}() got an unexpected keyword argument '{keyword}'. {suggest(keyword, known)}"
                )
        try:
            bound = self.signature.bind(*arguments, **keywords)
        except TypeError as error:
            raise TypeError(f"{name}(): {error}") from None
        bound.apply_defaults()
        return self.body(*bound.args, **bound.kwargs)


def command(*examples: str, json: bool = True) -> Callable[[Callable[P, Output[R]]], Callable[P, R]]:
    """Declare a command. Its docstring and the examples are its help, and `json` gives it `--json`."""

    def declare(body: Callable[P, Output[R]]) -> Callable[P, R]:
        declared = Command(body, *_signature_and_flags(body), examples, json)

        @wraps(body)
        def function(*arguments: P.args, **keywords: P.kwargs) -> R:
            output: Output[R] = declared.run(*arguments, **keywords)
            if output.failure:
                raise output.failure
            return output.result

        signature = declared.signature
        helps = (f"{name}: {flag.help}" for name, flag in declared.flags.items() if not flag.hidden)
        function.__doc__ = "\n".join([inspect.getdoc(body) or "", "", *helps])
        function.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
        function.__annotations__["return"] = signature.return_annotation
        vars(function).update(__signature__=signature, command=declared)
        return function

    return declare


def _signature_and_flags(body: Callable[..., Any]) -> tuple[inspect.Signature, dict[str, Flag]]:
    written = inspect.signature(body)
    parameters, group = list(written.parameters.values()), {}
    if parameters[-1].kind is Parameter.VAR_KEYWORD:
        group = get_args(parameters.pop().annotation)[0].__annotations__
    for key in sorted(group, key=lambda key: key in ReadingOptions.__annotations__):
        default = get_args(group[key])[1].default
        parameters.append(Parameter(key, Parameter.KEYWORD_ONLY, default=default, annotation=group[key]))
    flags = {}
    for index, parameter in enumerate(parameters):
        if get_origin(parameter.annotation) is Annotated:
            plain_type, flags[parameter.name] = get_args(parameter.annotation)
            parameters[index] = parameter.replace(annotation=plain_type)
    return inspect.Signature(parameters, return_annotation=get_args(written.return_annotation)[0]), flags
