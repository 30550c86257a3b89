"""The two Typst wrappers that every kind of block is made of."""


def region(label: str, body: str, above: float = 0, below: float = 0, sticky: bool = False) -> str:
    extra = ", sticky: true, breakable: false" if sticky else ""
    return f'#R("{label}", above: {above:.1f}pt, below: {below:.1f}pt{extra})[{body}]\n'


def spaced(body: str, gap: float, options: str = "") -> str:
    return f"#block(width: 100%, spacing: {gap:.1f}pt, {options})[{body}]\n"
