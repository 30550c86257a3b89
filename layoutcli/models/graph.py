"""What an ONNX graph declares about itself."""

from collections.abc import Mapping
from dataclasses import dataclass

Dimension = int | str  # a string is symbolic


@dataclass(frozen=True)
class Port:
    name: str
    dtype: str
    shape: tuple[Dimension, ...]

    def __str__(self) -> str:
        return f"{self.name} {self.dtype} [{', '.join(map(str, self.shape))}]"

    def length(self, axis: int) -> int | None:
        """None when the graph leaves it open."""
        length = self.shape[axis] if -len(self.shape) <= axis < len(self.shape) else None
        return length if isinstance(length, int) else None


@dataclass(frozen=True)
class Graph:
    inputs: Mapping[str, Port]
    outputs: Mapping[str, Port]
    metadata: Mapping[str, str]

    @property
    def image(self) -> Port | None:
        return next((port for port in self.inputs.values() if len(port.shape) == 4), None)

    @property
    def first_output(self) -> Port:
        return next(iter(self.outputs.values()))

    def __str__(self) -> str:
        inputs = "; ".join(map(str, self.inputs.values()))
        outputs = "; ".join(map(str, self.outputs.values()))
        return f"it takes {inputs} and gives {outputs}"
