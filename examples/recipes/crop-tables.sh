#!/usr/bin/env bash
# Every table of a PDF, or of a folder of them, as a 300 DPI image. Usage: crop-tables.sh INPUT FOLDER
set -euo pipefail
layout draw "$1" --model wren --resize bilinear --crops --crop-dpi 300 --labels table --out-dir "$2"
