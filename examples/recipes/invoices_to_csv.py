"""Prints one CSV row for each invoice. Usage: invoices_to_csv.py FILE... > invoices.csv

A column stays empty where an invoice has no such label. Add your suppliers' wordings below.
"""

import csv
import re
import sys

from layoutcli import Detector, InputError

# For each column, the labels that fill it, the most telling first. Case and dots do not count.
LABELS = {
    "number": [
        r"invoice ?(number|no|nr|id|#)|rechnungs?[ -]?(nummer|nr)|factuur ?(nummer|nr)"
        r"|facture n[°o]|(n[°o]|numéro) (de )?(la )?facture",
        r"invoice|rechnung|factuur|facture|beleg[ -]?(nummer|nr)",
    ],
    "date": [
        r"invoice date|date of issue|issue date|rechnungsdatum|factuurdatum|date de (la )?factur\w+",
        r"date|datum",
    ],
    "due": [r"due( date)?|date due|payment due|fällig\w*( am)?|vervaldatum|(date d.)?échéance"],
    "total": [
        r"(amount|total|balance) due|zu zahlen|(totaal )?te betalen|(net|total) à payer",
        r"grand total|(gesamt|rechnungs|end)betrag|totaal incl\w* btw|(total|montant) ttc",
        r"total( amount)?|gesamt(summe)?|totaal(bedrag)?",
    ],
}


def value_for(patterns, fields):
    """The value under the most telling label. Empty if that label has several that differ."""
    for pattern in patterns:
        values = {
            f.value for f in fields if re.fullmatch(pattern, f.label.lower().replace(".", ""))
        }
        if values:
            return values.pop() if len(values) == 1 else ""
    return ""


def as_text(value):
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{value}" if re.match(r"[=@]|[+-](?![\d.,\s$€£]+$)", value) else value


def main(paths):
    rows, failed = csv.writer(sys.stdout), False
    rows.writerow(["file", *LABELS])
    with Detector("wren", resize="bilinear", text=True, ocr="auto") as detector:
        for path in paths:
            try:
                pages = list(detector.detect(path))
            except InputError as error:
                print(error, file=sys.stderr)
                failed = True
                continue
            fields = [field for page in pages for region in page.regions for field in region.fields]
            values = [path, *(value_for(patterns, fields) for patterns in LABELS.values())]
            rows.writerow(map(as_text, values))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
