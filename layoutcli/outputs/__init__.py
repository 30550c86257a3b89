"""Results as JSON, COCO, Label Studio tasks, Markdown and pictures."""
