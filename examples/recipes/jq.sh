#!/usr/bin/env bash
# Three questions about a PDF, answered with jq. Usage: jq.sh FILE.pdf
set -euo pipefail
pages=$(layout detect "$1" --model wren --resize bilinear --text --format jsonl)

echo "Outline:"
jq -r '.page as $page | .regions[] | select(.label == "section_header") | "\($page)\t\(.text)"' <<<"$pages"

echo "Regions by label:"
jq -sc '[.[].regions[].label] | group_by(.) | map({(.[0]): length}) | add' <<<"$pages"

echo "Pages that need OCR:"
jq -sc 'map(select(.text_layer == "none" or .text_layer == "unreadable") | .page)' <<<"$pages"
