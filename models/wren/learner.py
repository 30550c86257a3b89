"""One step of training, and the state that a checkpoint holds."""

import copy
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from models.wren.losses import Truth, total_loss
from models.wren.muon import optimisers
from models.wren.network import Wren

AVERAGING = 0.003  # weight of the newest step in the running average
LONGEST_GRADIENT = 5


def fast_dtype(device: str) -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    native = device != "cpu" or torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def _floats(model: nn.Module) -> list[Tensor]:
    return [value for value in model.state_dict().values() if value.is_floating_point()]


class Learner:
    def __init__(self, model: Wren, device: str) -> None:
        model.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        self.model, self.average, self.dtype = model, copy.deepcopy(model), fast_dtype(device)
        self.rate = torch.zeros((), device=device)
        self._steppers = optimisers(model, self.rate, self.dtype)
        muon, adamw = self._steppers
        self._parts: dict[str, nn.Module | torch.optim.Optimizer] = {
            "model": model, "average": self.average, "muon": muon, "adamw": adamw,
        }  # fmt: skip

    def keep_norms(self) -> None:
        """Eight pages give poor statistics, which would undo what large batches have measured."""
        for module in self.model.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.eval()

    def step(self, images: Tensor, truth: Truth) -> Tensor:
        is_mixed = self.dtype == torch.bfloat16
        with torch.autocast(images.device.type, torch.bfloat16, is_mixed, cache_enabled=False):
            proposals, guesses = self.model(images)
        loss = total_loss(proposals, guesses, truth)
        self.model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), LONGEST_GRADIENT)
        for stepper in self._steppers:
            stepper.step()
        torch._foreach_lerp_(_floats(self.average), _floats(self.model), AVERAGING)
        return loss.detach()

    def save(self, path: Path, step: int) -> None:
        states = {name: part.state_dict() for name, part in self._parts.items()}
        unfinished = path.with_suffix(".part")
        torch.save({"step": step, **states}, unfinished)
        unfinished.replace(path)

    def resume(self, path: Path) -> int:
        saved = torch.load(path, map_location=self.rate.device)
        for name, part in self._parts.items():
            part.load_state_dict(saved[name])
        for stepper in self._steppers:
            stepper.param_groups[0]["lr"] = self.rate  # loading put a copy in its place
        return int(saved["step"])


def recorded(step: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """The step as one CUDA graph: its thousands of small kernels are slower to launch than to run."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()  # type: ignore[no-untyped-call]
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):  # lets cuDNN choose its kernels and the optimisers make their state
            step()
    torch.cuda.current_stream().wait_stream(stream)
    with torch.cuda.graph(graph, stream=stream):
        loss = step()

    def replay() -> Tensor:
        graph.replay()
        return loss

    return replay
