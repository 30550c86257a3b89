"""Trains wren on a generated corpus. Run it again with the same checkpoint to resume."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from models.pagegen.dice import Dice
from models.wren.encoder import STRIDE
from models.wren.export import load_exported
from models.wren.losses import Truth, total_loss
from models.wren.muon import optimisers
from models.wren.network import Wren
from models.wren.samples import Sample, draw_sample

WARM_UP = 100
SAVE_EVERY = 50


def learning_rate(step: int, steps: int, peak: float) -> float:
    """Level, then falling over the last 60%: until then `--steps` can change at no cost."""
    return peak * min((step + 1) / WARM_UP, 1, 0.01 + (steps - step) / (0.6 * steps))


def as_batch(samples: list[Sample], device: str) -> tuple[Tensor, list[Truth]]:
    pixels = torch.from_numpy(np.stack([sample.pixels for sample in samples])).to(device)
    truths = [
        Truth(
            torch.from_numpy(s.labels).to(device),
            torch.from_numpy(s.boxes / STRIDE).float().to(device),
        )
        for s in samples
    ]
    return pixels.permute(0, 3, 1, 2).float().div_(255), truths


def fast_dtype(device: str) -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    native = device != "cpu" or torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def take_step(
    model: nn.Module,
    steppers: list[torch.optim.Optimizer],
    images: Tensor,
    truths: list[Truth],
    rate: float,
) -> float:
    device = images.device.type
    with torch.autocast(device, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16):
        proposals, guesses = model(images)
    loss = total_loss(proposals, guesses, truths)
    model.zero_grad()
    loss.backward()  # type: ignore[no-untyped-call]
    torch.nn.utils.clip_grad_norm_(model.parameters(), 5, error_if_nonfinite=True)
    for stepper in steppers:
        stepper.param_groups[0]["lr"] = rate
        stepper.step()
    return loss.item()


def train(rank: int, args: argparse.Namespace, meeting_point: str) -> None:
    """One of the processes. Each takes a core: at this size, threads gain almost nothing."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)  # the scan multiplies long runs of small probabilities
    distributed.init_process_group("gloo", meeting_point, rank=rank, world_size=args.processes)
    torch.manual_seed(args.seed)
    model = load_exported(args.start_from) if args.start_from else Wren()
    model.to(args.device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.995), use_buffers=True)  # type: ignore[no-untyped-call]
    steppers = optimisers(model, fast_dtype(args.device))
    parts: dict[str, nn.Module | torch.optim.Optimizer] = {
        "model": model,
        "average": average,
        "muon": steppers[0],
        "adamw": steppers[1],
    }
    step = 0
    if args.checkpoint.exists():
        saved = torch.load(args.checkpoint, map_location=args.device)
        step = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    shared = DistributedDataParallel(model, forward_sync_buffers=False)

    while step < args.steps:
        documents = sorted(args.corpus.glob("*.json"))  # the corpus may still be growing
        losses, started = [], time.monotonic()
        for _ in range(min(SAVE_EVERY, args.steps - step)):
            dice = Dice(f"{args.seed}/{step}/{rank}")
            batch = as_batch([draw_sample(dice, documents) for _ in range(args.batch)], args.device)
            losses.append(
                take_step(shared, steppers, *batch, learning_rate(step, args.steps, args.rate))
            )
            average.update_parameters(model)
            step += 1
        if rank == 0:
            partial = args.checkpoint.with_suffix(".part")
            torch.save(
                {"step": step} | {name: part.state_dict() for name, part in parts.items()}, partial
            )
            partial.replace(args.checkpoint)
            speed = len(losses) * args.batch * args.processes / (time.monotonic() - started)
            print(f"step {step}  loss {np.mean(losses):.3f}  {speed:.1f} pages/s", flush=True)
    distributed.destroy_process_group()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--steps", type=int, required=True, help="in all, counting those done")
    parser.add_argument("--batch", type=int, default=4, help="pages per process and step")
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--start-from", type=Path, help="an exported wren.onnx to train further")
    args = parser.parse_args()
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")  # the processes share this machine
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(train, (args, f"file://{folder}/ranks"), args.processes)  # type: ignore[attr-defined,no-untyped-call]


if __name__ == "__main__":
    main()
