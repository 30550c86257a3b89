"""The judge: three small networks that weigh a detector's boxes against the page's text.

`candidates` says which boxes stay, `paragraphs` which lines belong together, and `labels` what each
region is. docs/regions.md says how to add to their evidence, and how they are trained.
"""
