"""The Typst wrappers that every kind of block is made of."""

from zlib import crc32

from models.pagegen.style import Style

Cell = tuple[float, float, float, float]  # x, y, width, height


def region(label: str, body: str, above: float = 0, below: float = 0, sticky: bool = False) -> str:
    extra = ", sticky: true, breakable: false" if sticky else ""
    name = f"{label}/{crc32(body.encode())}"  # the same for its parts in other columns
    return f'#R("{name}", above: {above:.1f}pt, below: {below:.1f}pt{extra})[{body}]\n'


def spaced(body: str, gap: float, options: str = "") -> str:
    return f"#block(width: 100%, spacing: {gap:.1f}pt, {options})[{body}]\n"


def indented(body: str, left: float, gap: float) -> str:
    return spaced(body, gap, f"inset: (left: {left:.1f}em)")


def hanging(marker: str, body: str, hang: float) -> str:
    return f"#par(hanging-indent: {hang:.1f}em)[#box(width: {hang:.1f}em)[{marker}];{body}]"


def placed(x: float, y: float, body: str) -> str:
    return f"#place(top + left, dx: {x:.1f}pt, dy: {y:.1f}pt)[{body}]\n"


def fitted(style: Style, cell: Cell, items: list[str], where: str = "top") -> str:
    x, y, width, height = cell
    listed = "".join(f"[{item}], " for item in items)
    return placed(
        x, y, f"{style.rules()}#fit({width:.0f}pt, {height:.0f}pt, ({listed}), place-at: {where})"
    )
