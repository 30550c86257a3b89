"""Trains wren on generated and real pages. Run it again with the same checkpoint to resume."""

import argparse
import math
import sys
import time
from multiprocessing.process import BaseProcess
from multiprocessing.queues import Queue
from pathlib import Path
from queue import Empty

import torch
from torch import Tensor

from models.wren.export import load_exported
from models.wren.learner import Learner, recorded
from models.wren.network import Wren
from models.wren.pool import Pool
from models.wren.sources import CHUNK, Chunk, Source, draw_chunks

WARM_UP = 200
SAVE_EVERY = 20  # seconds
FIRST_FILL = 1 / 30  # of the pool, before the first step


def learning_rate(step: int, progress: float, peak: float) -> float:
    """Level, then falling over the last 60%: until then `--steps` can change at no cost."""
    return peak * min((step + 1) / WARM_UP, 1, 0.01 + (1 - progress) / 0.6)


class Supply:
    """The processes that draw samples."""

    def __init__(self, args: argparse.Namespace, seed: str) -> None:
        context = torch.multiprocessing.get_context("spawn")
        self._queue: Queue[Chunk] = context.Queue(2 * args.workers)
        self._workers: list[BaseProcess] = [
            context.Process(
                target=draw_chunks,
                args=(args.corpus, args.source, f"{seed}/{number}", self._queue),
                daemon=True,
            )
            for number in range(args.workers)
        ]
        for worker in self._workers:
            worker.start()

    def top_up(self, pool: Pool, most: int) -> None:
        """Adds what is ready. Only a nearly empty pool waits."""
        if not all(worker.is_alive() for worker in self._workers):
            sys.exit("a process that draws samples has failed")
        for _ in range(math.ceil(most / CHUNK)):
            try:
                pool.add(self._queue.get(block=pool.added < FIRST_FILL * pool.capacity, timeout=1))
            except Empty:
                return


def train(args: argparse.Namespace) -> None:
    began = time.monotonic()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)  # the scan multiplies long runs of small probabilities
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.manual_seed(args.seed)
    learner = Learner(load_exported(args.start_from) if args.start_from else Wren(), args.device)
    if args.keep_norms:
        learner.keep_norms()
    step = learner.resume(args.checkpoint) if args.checkpoint.exists() else 0
    supply, pool = Supply(args, f"{args.seed}/{step}"), Pool(args.pool, args.device)
    while pool.added < FIRST_FILL * pool.capacity:
        supply.top_up(pool, CHUNK)

    def one_step() -> Tensor:
        return learner.step(*pool.batch(args.batch))

    def progress() -> float:
        return float(max(step / args.steps, (time.monotonic() - began) / 60 / args.minutes))

    take_step = recorded(one_step) if args.device == "cuda" else one_step
    while progress() < 1:
        losses, started = list[float](), time.monotonic()
        while not losses or (progress() < 1 and time.monotonic() - started < SAVE_EVERY):
            learner.rate.fill_(learning_rate(step, progress(), args.rate))
            loss = take_step()
            supply.top_up(pool, args.batch)
            losses.append(loss.item())
            step += 1
        mean, speed = (
            sum(losses) / len(losses),
            len(losses) * args.batch / (time.monotonic() - started),
        )
        if not math.isfinite(mean):
            sys.exit(f"the loss is {mean} at step {step}; the checkpoint is from before that")
        learner.save(args.checkpoint, step)
        print(f"step {step}  loss {mean:.3f}  {speed:.1f} pages/s  {pool.added} drawn", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--source", type=Source.parse, action="append", default=[],
                        metavar="COCO=SHARE", help="real pages, and their share of the samples")  # fmt: skip
    parser.add_argument("--steps", type=int, required=True, help="in all, counting those done")
    parser.add_argument("--minutes", type=float, default=math.inf, help="or finish in this time")
    parser.add_argument("--batch", type=int, default=8)
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--workers", type=int, default=1, help="processes that draw samples")
    parser.add_argument("--pool", type=int, default=240, help="samples kept, at 1.2 MB each")
    parser.add_argument("--start-from", type=Path, help="an exported float wren to train further")
    parser.add_argument(
        "--keep-norms", action="store_true", help="leave its batch norms' statistics"
    )
    train(parser.parse_args())


if __name__ == "__main__":
    main()
