"""Every threshold of the grid that is not learnt. Lengths are in ems of the table's type."""

# Parts of one table, in shares of its width. An edge that no rule marks lies midway between two
# columns' texts, and so moves with what they hold.
EDGE_DRIFT = 0.12
WIDTH_DRIFT = 0.15
CLEARLY_NEARER = 0.015
RAGGED_EDGE = 0.3  # the weight of an edge after text, where one after numbers has 1
MOST_EMPTY_COLUMNS = 3
