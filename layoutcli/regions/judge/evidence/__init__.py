"""What the judge is told for each of its questions: named columns of numbers."""
