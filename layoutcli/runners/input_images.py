"""Pages at a model's input size, drawn in a supervised worker."""

from contextlib import closing
from typing import Any

from layoutcli.errors import InputError
from layoutcli.inputs.finding import Input
from layoutcli.models.card import Card
from layoutcli.options import Options
from layoutcli.results.types import Notice
from layoutcli.runners.engine import Engine
from layoutcli.runners.resources import Resources
from layoutcli.runners.tasks import A, Open, Task, Tensor


def input_images(item: Input, card: Card, options: Options, resources: Resources) -> list[Any]:
    """One RGB array for each selected page. Any fault raises InputError."""

    def ask(task: Task[A | Notice]) -> A:
        if isinstance(answer := engine.submit(task).result(), Notice):
            raise InputError(answer.code, f"{item.source}: {answer.message}")
        return answer

    with closing(Engine(resources)) as engine:
        opened = ask(Open(item.path, options, (item.source, card)))
        return [ask(Tensor(item.path, number, options, card)) for number in opened.numbers]
