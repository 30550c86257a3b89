"""Asks the judge its three questions, in order."""

import numpy as np

from layoutcli.regions.block import Block
from layoutcli.regions.judge.candidates import KINDS, Verdicts, chosen
from layoutcli.regions.judge.evidence.candidates import candidate_evidence
from layoutcli.regions.judge.evidence.labels import label_evidence
from layoutcli.regions.judge.evidence.seams import LISTING, seam_evidence
from layoutcli.regions.judge.labels import labelled
from layoutcli.regions.judge.network import Judge, Network
from layoutcli.regions.judge.paragraphs import (
    Unlabelled,
    drafted,
    plain_seams,
    seams_of,
)
from layoutcli.regions.judge.proposals import proposals_of
from layoutcli.regions.judge.scene import Scene
from layoutcli.regions.words import Shares, shared_out


def which_stay(scene: Scene, network: Network) -> tuple[Verdicts, Shares]:
    verdicts, blocks = Verdicts(proposals := proposals_of(scene), np.zeros((0, len(KINDS)))), []
    if len(proposals.boxes):
        evidence = candidate_evidence(scene, proposals)
        verdicts = Verdicts(proposals, network.chances(evidence))
        blocks = chosen(scene, verdicts, evidence)
    return verdicts, shared_out(scene.runs, blocks, scene.words)


def which_join(scene: Scene, shares: Shares, network: Network) -> Unlabelled:
    seams = seams_of(shares)
    logits = plain_seams(shares, seams)
    if (is_open := logits == 0).any():
        evidence = seam_evidence(scene, shares, seams[is_open])
        apart, together = network.logits(evidence).T
        logits[is_open] = together - apart + evidence[LISTING]  # too rare to be learnt well
    return drafted(scene, shares, seams, logits)


def judged(scene: Scene, judge: Judge) -> list[Block]:
    """The page's regions with their labels and their words, in no order and not yet fitted."""
    verdicts, shares = which_stay(scene, judge.candidates)
    draft = which_join(scene, shares, judge.seams)
    if not draft.blocks:
        return []
    evidence = label_evidence(scene, verdicts, draft)
    return labelled(scene, draft, evidence, judge.labels.chances(evidence))
