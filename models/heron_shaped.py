"""Heron's architecture with random weights: it takes as long as heron, and detects nothing."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import RTDetrV2Config, RTDetrV2ForObjectDetection

from layoutcli.labels import LABELS
from layoutcli.models.card import Origin
from layoutcli.models.card_file import card_text
from layoutcli.models.catalog import find_card

QUERIES = 300


def random_heron() -> Any:
    """The configuration's defaults are RT-DETRv2 with a ResNet-50, which is what heron is."""
    torch.manual_seed(0)
    return RTDetrV2ForObjectDetection(RTDetrV2Config(num_labels=len(LABELS))).eval()


class Decoded(nn.Module):
    """With the inputs and outputs of heron's ONNX file."""

    def __init__(self) -> None:
        super().__init__()
        self.model = random_heron()
        for block in self.model.modules():
            if type(block).__name__.endswith("RepVggBlock"):
                _fuse_branches(block)

    def forward(self, images: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        out = self.model(pixel_values=images.float() / 255)
        scores, index = out.logits.sigmoid().flatten(1).topk(QUERIES)
        query = torch.div(index, len(LABELS), rounding_mode="floor")
        centre, sides = out.pred_boxes.gather(1, query[..., None].expand(-1, -1, 4)).split(2, -1)
        corners = torch.cat([centre - sides / 2, centre + sides / 2], -1)
        return index - query * len(LABELS), corners * sizes.repeat(1, 2)[:, None], scores


def _fuse_branches(block: Any) -> None:
    """The published file has each 1 x 1 branch merged into its 3 x 3 twin; transformers does not.

    With random weights, dropping the branch costs the same as merging it.
    """
    block.forward = lambda x: block.activation(block.conv1(x))


def write_heron_shaped(card_path: Path) -> None:
    weights = card_path.with_suffix(".onnx").absolute()
    weights.parent.mkdir(parents=True, exist_ok=True)
    example = (torch.zeros(1, 3, 640, 640, dtype=torch.uint8), torch.tensor([[640, 640]]))
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            Decoded().eval(), example, weights, input_names=["images", "orig_target_sizes"],
            output_names=["labels", "boxes", "scores"], opset_version=18, dynamo=False,
        )  # fmt: skip
    card = replace(
        find_card("heron"),
        name="heron-shaped",
        description="Random weights, for timing only",
        origin=Origin(weights),
        thresholds={"default": 1.0},  # so that no random box is ever reported
    )
    card_path.write_text(card_text(card))
