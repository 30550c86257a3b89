"""From overlapping detections to a layout: tight boxes, words, parents and reading order."""
