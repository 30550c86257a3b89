"""Prints where a PDF's tables are. Usage: python python_api.py FILE.pdf"""

import sys

from layoutcli import Detector

with Detector(model="wren", resize="bilinear", text=True) as detector:
    for page in detector.detect(sys.argv[1]):
        if page.error:
            print(f"page {page.page}: {page.error.message}", file=sys.stderr)
        for region in page.regions:
            if region.label == "table":
                print(page.page, region.box, (region.text or "").partition("\n")[0])
