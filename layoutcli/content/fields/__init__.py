"""Labels with their values, as on an invoice or a form. `finding.py` has the steps."""
