"""Joins the glyphs that draw one symbol: a tall bracket, ≠, ⟹, an ellipsis or a long brace."""

from collections.abc import Iterator, Sequence

from layoutcli.content.formulas.atoms import AXIS, INSIDE, Atom, Board, built, by_left
from layoutcli.content.formulas.symbols import DELIMITERS, NOT, SYMBOLS, Role
from layoutcli.geometry import share_inside

SEAM = 0.07  # pieces of one symbol are no further apart
OVERLAP = 0.08  # by which the parts of a long arrow run into each other, at least
DOT_GAP = 0.3  # between the dots of an ellipsis, at most
HIGHEST_PIECE = 2.0
LONGEST_BRACE = 60
# The pieces that tell which delimiter a stack is, the most telling first.
STACKS = (
    ("⎷", "√"), ("⎨", "{"), ("⎬", "}"), ("⎧⎩", "{"), ("⎫⎭", "}"), ("⎛", "("), ("⎞", ")"),
    ("⎡⎣", "["), ("⎤⎦", "]"), ("⎡", "⌈"), ("⎤", "⌉"), ("⎣", "⌊"), ("⎦", "⌋"), ("⏐", "|"),
)  # fmt: skip
STACKED = frozenset("⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭⎷⏐┌")
OVERBRACE, UNDERBRACE = "⏞", "⏟"
STRETCHING = DELIMITERS | {Role.RADICAL}
ASSEMBLED = frozenset({OVERBRACE, UNDERBRACE, r"\vec", r"\bar", r"\overleftarrow"})
BRACE_TIPS = {"╭": ("╯╰╮", OVERBRACE), "╰": ("╮╭╯", UNDERBRACE)}
# Two symbols that overlap, from left to right, and the one that they make.
OVERLAID = {
    (SYMBOLS[first][0], SYMBOLS[second][0]): SYMBOLS[whole][0]
    for first, second, whole in map(
        tuple,
        """
    −→⟶ →−⟶ ⟶−⟶ −⟶⟶ ←−⟵ ⟵−⟵ ←→⟷ ⟵→⟷ =⇒⟹ ⇐=⟸ ⇐⇒⟺ ↦→↦ ↦−⟼ ⟼→⟼ ⟼−⟼ ↪→↪ ↪−↪ ←↩↩ |=⊨ ▷◁⋈ →→↠
    ∈/∉ /∈∉ =/≠ /=≠ ∼=≅ =∼≅ ⇀↽⇌ ↽⇀⇌ ∫∫∬ ∬∫∭""".split(),
    )
}
SHAFT = "⎯"
OVERLAID |= {("-", "-"): SHAFT, (SHAFT, "-"): SHAFT, (SHAFT, r"\to"): r"\longrightarrow"}
FIRSTS = frozenset(first for first, _ in OVERLAID)
NEGATED = {"=": r"\neq", r"\in": r"\notin", "|": r"\nmid"}
ELLIPSES = {".": r"\ldots", r"\cdot": r"\cdots"}


def _stack_from(top: Atom, board: Board) -> list[Atom]:
    stack, em = [top], top.size
    while True:
        last = stack[-1]
        below = [
            atom
            for atom in board.within(
                last.left, last.axis, last.right, last.bottom + HIGHEST_PIECE * em
            )
            if (atom.latex in STACKED if top.latex in STACKED else atom.latex == top.latex)
            and abs(atom.middle - last.middle) < 2 * SEAM * em + (last.right - last.left) / 2
            and atom.top < last.bottom + SEAM * em
            and atom not in stack
        ]
        if not below:
            return stack
        stack += below


def _join_stack(top: Atom, board: Board) -> None:
    stack = _stack_from(top, board)
    if top.role == Role.PIECE:
        pieces = {atom.latex for atom in stack}
        symbol = next((whole for telling, whole in STACKS if pieces.issuperset(telling)), None)
        if symbol is None:
            return
        latex, role = SYMBOLS[symbol]
    elif len(stack) > 1:
        latex, role = top.latex, top.role
    else:
        return
    whole = built(latex, role, stack, top)
    whole.axis, whole.is_centred = (whole.top + whole.bottom) / 2, True
    board.replace(stack, whole)


def _join_brace(first: Atom, board: Board) -> None:
    """TeX draws a horizontal brace as four tips, with rules or nameless glyphs between them."""
    others, brace = BRACE_TIPS[first.latex]
    em = first.size
    level = board.within(
        first.right, first.axis - em, first.right + LONGEST_BRACE * em, first.axis + em
    )
    tips = sorted((atom for atom in level if atom.role == Role.PIECE), key=by_left)[: len(others)]
    if "".join(tip.latex for tip in tips) == others:
        whole = built(brace, Role.PIECE, [first, *tips], first)
        rules = [
            atom
            for atom in level
            if atom.role == Role.UNKNOWN and share_inside(atom.box, whole.box) > INSIDE
        ]
        whole.sources += [source for rule in rules for source in rule.sources]
        board.replace([first, *tips, *rules], whole)


def _join_run(first: Atom, board: Board) -> None:
    """An OpenType font builds a long accent or brace of parts that all have its character."""
    run, em = [first], first.size
    while True:
        last = run[-1]
        near = board.within(
            last.right - SEAM * em,
            last.axis - AXIS * em,
            last.right + SEAM * em / 2,
            last.axis + AXIS * em,
        )
        later = [atom for atom in near if atom.latex == first.latex and atom.left > last.left]
        if not later:
            break
        run.append(min(later, key=by_left))
    if len(run) > 2:
        board.replace(run, built(first.latex, first.role, run, first))


def _following(atom: Atom, board: Board, gap: float, rise: float = SEAM) -> list[Atom]:
    """Those of its size that begin within it, or within this gap after it."""
    em = atom.size
    near = board.within(
        atom.left, atom.axis - rise * em, atom.right + gap * em, atom.axis + rise * em
    )
    later = [
        other
        for other in near
        if other is not atom
        and other.left > atom.left - SEAM * em
        and abs(other.size - em) < SEAM * em
    ]
    return sorted(later, key=by_left)


def _join_overlaid(atom: Atom, board: Board) -> None:
    while atom.latex in FIRSTS:
        is_integral = atom.role == Role.OPERATOR
        for other in _following(atom, board, -OVERLAP, rise=1.5 * AXIS):
            if latex := OVERLAID.get((atom.latex, other.latex)):
                role = Role.OPERATOR if is_integral else Role.RELATION
                whole = built(latex, Role.PIECE if latex == SHAFT else role, [atom, other], other)
                if latex == r"\cong":
                    whole.axis = (
                        (atom.axis + 3 * other.axis) / 4 if atom.axis < other.axis else atom.axis
                    )
                atom = board.replace([atom, other], whole)
                break
        else:
            return


def _join_negation(slash: Atom, board: Board) -> None:
    em = slash.size
    near = board.within(
        slash.left, slash.axis - AXIS * em, slash.right + SEAM * em, slash.axis + AXIS * em
    )
    struck = [
        atom
        for atom in near
        if atom.role in (Role.RELATION, Role.FENCE, Role.VARIABLE) and atom.latex != NOT
    ]
    if not struck:
        slash.is_doubtful = True
        return
    symbol = min(struck, key=lambda atom: abs(atom.middle - slash.middle))
    latex = NEGATED.get(symbol.latex, f"{NOT} {symbol.latex}".replace(" \\", "\\", 1))
    board.replace([slash, symbol], built(latex, Role.RELATION, [slash, symbol], symbol))


def _join_dots(first: Atom, board: Board) -> None:
    dots, em = [first], first.size
    while len(dots) < 3:
        following = _following(dots[-1], board, DOT_GAP)
        if not following or following[0].latex != first.latex:
            break
        dots.append(following[0])
    if len(dots) == 3:
        whole = built(ELLIPSES[first.latex], Role.VARIABLE, dots, first)
        if dots[1].left - first.right < SEAM * em and first.latex == ".":
            whole.latex = "..."
        whole.is_math, whole.is_built = first.is_math, False
        board.replace(dots, whole)
    elif first.latex == ".":
        _join_dots_downwards(first, board)


def _join_dots_downwards(first: Atom, board: Board) -> None:
    em = first.size
    below = board.within(
        first.left, first.axis + AXIS * em, first.right + em, first.axis + 0.85 * em
    )
    dots = [first, *(atom for atom in below if atom.latex == ".")]
    if len(dots) == 3:
        is_vertical = abs(dots[-1].left - first.left) < SEAM * em
        board.replace(
            dots, built(r"\vdots" if is_vertical else r"\ddots", Role.VARIABLE, dots, dots[-1])
        )


# By the symbol that stands leftmost.
_JOINERS = (
    dict.fromkeys(ELLIPSES, _join_dots)
    | dict.fromkeys(FIRSTS, _join_overlaid)
    | dict.fromkeys(BRACE_TIPS, _join_brace)
    | dict.fromkeys(ASSEMBLED, _join_run)
)


def _is_stackable(atom: Atom) -> bool:
    return atom.latex in STACKED or (atom.is_centred and atom.role in STRETCHING)


def _untaken(atoms: Sequence[Atom]) -> Iterator[Atom]:
    return (atom for atom in atoms if not atom.is_taken)


def join_compounds(board: Board) -> None:
    downwards = board.atoms()
    for atom in _untaken([atom for atom in downwards if _is_stackable(atom)]):
        _join_stack(atom, board)
    for atom in _untaken(sorted([a for a in downwards if a.latex in _JOINERS], key=by_left)):
        _JOINERS[atom.latex](atom, board)
    for atom in downwards:
        if atom.latex == NOT:
            _join_negation(atom, board)
