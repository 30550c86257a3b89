"""The grid's thresholds that are not learnt. Lengths are in ems of the table's type."""

# Rules
RULE_REACH = 0.6  # how far outside its box a table's rules may lie
SHORTEST_RULE = 1.5  # longer than a tick box's side; a shorter one counts if it meets another
RULES_MEET = 0.4  # rules that come this near have met, or are one double rule
GRAZE = 0.1  # by which a word may run over a rule beside it
LOWEST_BLANK_ROW = 0.9  # an empty ruled row that is lower is a double rule or a spacer

# Leaders
FEWEST_MARKS = 4  # three dots are an ellipsis, and three dashes a missing value
DOT_SPACING = 1.2

# Words and columns
WIDEST_SPACE = 0.6
SIGN_REACH = 2.5  # from a number to the sign after it
ALIGNED = 0.1
OVERHANG = 1.0  # by which a text may pass an edge and stay in its column
MAY_PART = 0.15  # the probability from which two words are parted by a column's edge between them

# Rows
BLANK_LINE = 1.0
LEANING = 4.0  # log odds by which a fixed rule shifts the network's answer on a row break

# Bounds on the work, which only scattered labels reach
MOST_EDGES = 160
MOST_BINS = 1500
LONGEST_RUN = 12  # of empty slots on each side of a text that may be centred on them

# Expected wrong decisions, from which a table gets a warning
DOUBTFUL = 0.5

# Parts of one table, in shares of its width. An edge that no rule marks lies midway between two
# columns' texts, and so moves with what they hold.
EDGE_DRIFT = 0.12
WIDTH_DRIFT = 0.15
CLEARLY_NEARER = 0.015
RAGGED_EDGE = 0.3  # the weight of an edge after text, where one after numbers has 1
MOST_EMPTY_COLUMNS = 3
