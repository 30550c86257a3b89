#!/usr/bin/env bash
# Fails a CI job when a generated report's layout changes. It needs no network: the saved
# result names wren, which is inside the package. Usage: ci-smoke-test.sh FILE.pdf SAVED.json
#
# Make or accept the saved result, and commit it:
#   layout check FILE.pdf --against SAVED.json --model wren --resize bilinear --update
set -euo pipefail
layout check "$1" --against "$2" --model wren
