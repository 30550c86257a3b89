"""Trains the judge on what detectors make of labelled pages that they have not learnt."""

import argparse
import gc
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch

from layoutcli.regions.judge import network
from layoutcli.regions.judge.candidates import Verdicts
from layoutcli.regions.judge.evidence.candidates import candidate_evidence
from layoutcli.regions.judge.evidence.labels import label_evidence
from layoutcli.regions.judge.evidence.seams import seam_evidence
from layoutcli.regions.judge.network import Evidence, Judge, Network, as_inputs
from layoutcli.regions.judge.paragraphs import plain_seams, seams_of
from layoutcli.regions.judge.proposals import proposals_of
from layoutcli.regions.judge.questions import which_join, which_stay
from layoutcli.regions.judge.scene import Scene, scene_of
from layoutcli.regions.line_numbers import without_line_numbers
from layoutcli.regions.words import Shares
from models.judge.answers import SOURCES, Answers, Source, Truth
from models.judge.cases import Case, cases_of
from models.judge.variants import variants_of

MEMBERS, HIDDEN = 4, (64, 32)
STEPS, BATCH, RATE, DECAY = 2000, 256, 4e-3, 0.5
INPUT_DROPOUT, DROPOUT, MASKS = 0.05, 0.15, 16
VARIANT_WEIGHT = 0.5
TYPICAL = 60  # examples on a page: one with more has no more weight than this many


@dataclass(frozen=True)
class Lesson:
    scene: Scene
    truth: Truth
    weight: float


Example = tuple[Evidence, Answers, float]
Chosen = tuple[Verdicts, Shares]


def lessons_of(cases: Iterable[Case], source: Source) -> Iterator[Lesson]:
    dice = random.Random(0)
    for original in (case for case in cases if case.truth):
        truth = Truth(original, source)
        for case in (original, *variants_of(original, dice)):
            words = [word for word in case.content.words if not word.watermark]
            found, words, _ = without_line_numbers(list(case.detections), words)
            scene = scene_of(found, words, case.content, case.content.rules, case.frame.size)
            yield Lesson(scene, truth, source.weight * (1 if case is original else VARIANT_WEIGHT))


def _tensors(examples: Iterable[Example]) -> tuple[list[str], list[torch.Tensor]]:
    """The features' names; and the inputs, right answers, shares and weights of what is known."""
    features, rows = [], []
    for evidence, answers, weight in examples:
        features, known = list(evidence), np.asarray(answers.right.any(axis=1))
        weights = np.full(len(known), weight * min(1, TYPICAL / max(known.sum(), 1)))
        rows.append(
            [each[known] for each in (as_inputs(evidence), answers.right, answers.share, weights)]
        )
    return features, [
        torch.from_numpy(np.concatenate(each)).float() for each in zip(*rows, strict=True)
    ]


def _thinned(values: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout, with one mask for several rows: random numbers cost more than the products."""
    *members, rows, width = values.shape
    mask = (torch.rand(*members, MASKS, width) > share) / (1 - share)
    return values * mask.tile(rows // MASKS, 1)


def fit(examples: Iterable[Example], steps: int) -> Network:
    features, (inputs, right, share, weights) = _tensors(examples)
    print(f"{len(inputs)} examples of {len(features)} features", flush=True)
    torch.manual_seed(0)
    mean, spread = inputs.mean(0), inputs.std(0).clamp(min=0.3)  # a rare flag must not loom large
    inputs = (inputs - mean) / spread
    sizes = list(pairwise([len(features), *HIDDEN, right.shape[1]]))
    matrices = [(torch.randn(MEMBERS, a, b) / (2 * a) ** 0.5).requires_grad_() for a, b in sizes]
    biases = [torch.zeros(MEMBERS, 1, b, requires_grad=True) for _, b in sizes]
    groups: list[dict[str, Any]] = [{"params": matrices}, {"params": biases, "weight_decay": 0.0}]
    optimiser = torch.optim.AdamW(groups, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps)
    for batch in torch.multinomial(weights, steps * BATCH, replacement=True).view(steps, BATCH):
        values = _thinned(inputs[batch], INPUT_DROPOUT)
        for layer, (matrix, bias) in enumerate(zip(matrices, biases, strict=True)):
            values = _thinned(values.relu(), DROPOUT) if layer else values
            values = values @ matrix + bias
        logs = values.log_softmax(-1)
        any_right = (logs - 1e4 * (1 - right[batch])).logsumexp(-1)
        loss = -(share[batch] * any_right + (1 - share[batch]) * logs[..., 0]).mean()
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    with torch.no_grad():  # the first layer takes over the scaling of the inputs
        matrices[0] /= spread[:, None]
        biases[0] -= mean[None] @ matrices[0]
    return Network(
        features, *([each.detach().numpy() for each in part] for part in (matrices, biases))
    )


def candidate_examples(lessons: Iterable[Lesson]) -> Iterator[Example]:
    for lesson in lessons:
        if len((proposals := proposals_of(lesson.scene)).boxes):
            answers = lesson.truth.of_candidates(proposals.boxes)
            yield candidate_evidence(lesson.scene, proposals), answers, lesson.weight


def seam_examples(lessons: Iterable[Lesson], chosen: Iterable[Chosen]) -> Iterator[Example]:
    for lesson, (_, shares) in zip(lessons, chosen, strict=True):
        seams = seams_of(shares)
        if len(seams := seams[plain_seams(shares, seams) == 0]):
            answers = lesson.truth.of_seams(shares.runs, seams)
            yield seam_evidence(lesson.scene, shares, seams), answers, lesson.weight


def label_examples(
    lessons: Iterable[Lesson], chosen: Iterable[Chosen], seams: Network
) -> Iterator[Example]:
    for lesson, (verdicts, shares) in zip(lessons, chosen, strict=True):
        if (draft := which_join(lesson.scene, shares, seams)).blocks:
            evidence = label_evidence(lesson.scene, verdicts, draft)
            yield evidence, lesson.truth.of_blocks(draft), lesson.weight


def train(lessons: Sequence[Lesson], steps: int = STEPS) -> Judge:
    """Each network learns from what the ones before it leave."""
    candidates = fit(candidate_examples(lessons), steps)
    chosen = [which_stay(lesson.scene, candidates) for lesson in lessons]
    seams = fit(seam_examples(lessons, chosen), steps)
    return Judge(candidates, seams, fit(label_examples(lessons, chosen, seams), steps))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pages",
        nargs=3,
        action="append",
        required=True,
        metavar=("SOURCE", "PATH", "MODEL"),
        help=f"one of {', '.join(SOURCES)}; a COCO file or a corpus; a detector that has not learnt it",
    )
    parser.add_argument("--cache", type=Path, required=True, help="a folder for what is detected")
    parser.add_argument("--output", type=Path, default=network.WEIGHTS)
    parser.add_argument("--steps", type=int, default=STEPS)
    args = parser.parse_args()
    gc.disable()  # it would walk a million words again and again
    lessons = [
        lesson
        for source, path, model in args.pages
        for lesson in lessons_of(cases_of(Path(path), model, args.cache), SOURCES[source])
    ]
    network.save(train(lessons, args.steps), args.output)


if __name__ == "__main__":
    main()
