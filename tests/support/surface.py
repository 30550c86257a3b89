"""The package's public names, parameters and flags. As a script, it prints them for a release."""

import inspect
import json
import pkgutil

import typer

import layoutcli
from layoutcli.cli.app import app_for

# Beside what `layoutcli` exports, as docs/python.md lists them.
IN_MODULES = (
    "layoutcli.outputs.chunks:chunk_lines",
    "layoutcli.outputs.coco:coco",
    "layoutcli.outputs.label_studio:LOCAL_FILES",
    "layoutcli.outputs.label_studio:tasks",
    "layoutcli.outputs.picture_folder:PictureFolder",
    "layoutcli.outputs.records:document_lines",
    "layoutcli.outputs.records:dumps",
    "layoutcli.outputs.tables:table_csv",
    "layoutcli.runners.folder:OutputFolder",
)
SPECIAL_METHODS = ("__call__", "__enter__", "__exit__", "__iter__")


def _default(value):
    """Only a plain value can be compared with that of another release."""
    return json.dumps(value) if isinstance(value, str | int | float | tuple | None) else "..."


def parameters(function):
    """Such as ["path", "form=\\"json\\"", "*", "device=null"]."""
    found = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in found:
            found.append("*")
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            is_required = parameter.default is parameter.empty
            found.append(
                parameter.name + ("" if is_required else f"={_default(parameter.default)}")
            )
    return found


def _described(name, value):
    is_bare_error = inspect.isclass(value) and not inspect.isfunction(value.__init__)
    is_callable = inspect.isclass(value) or inspect.isroutine(value)
    yield name, parameters(value) if is_callable and not is_bare_error else None
    for member in vars(value) if inspect.isclass(value) else ():
        if not (member.startswith("_") or member.isupper()) or member in SPECIAL_METHODS:
            held = getattr(value, member)
            is_method = inspect.isfunction(held) or inspect.ismethod(held)
            yield f"{name}.{member}", parameters(held) if is_method else None


def names():
    """Each dotted name with its parameters, or None for what is not called."""
    public = [*(f"layoutcli:{name}" for name in layoutcli.__all__), *IN_MODULES]
    found = {name: pkgutil.resolve_name(name) for name in public}
    return dict(pair for name, value in found.items() for pair in _described(name, value))


def flags(command=None, name="layout"):
    """For each command, its arguments and options, and whether each takes a value."""
    command = command or typer.main.get_command(app_for())
    own = [
        word + ("" if getattr(parameter, "is_flag", False) else "=")
        for parameter in command.params
        for word in parameter.opts
        if word.startswith("-")
    ]
    found = {name: own}
    for word, inner in getattr(command, "commands", {}).items():
        found |= flags(inner, f"{name} {word}")
    return found


if __name__ == "__main__":
    for section in (names(), flags()):
        for key, value in section.items():
            print(json.dumps([key, value]))
