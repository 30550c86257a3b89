"""Counts the functions and types that a page passes through, from `layout detect` to its JSON.

    python tests/support/hops.py [CHECKOUT]

Both processes are watched. A hop is a function of the package that is on a stack at one of four
moments: the page's task is made, the task is sent, the `Page` is made, and it becomes a record.
A type is a class of the package that a variable of such a function then holds.
"""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path


def _is_a_moment(frame, event, called):
    if event == "c_call":
        return called.__name__ == "dump" and type(frame.f_locals.get("task")).__name__ == "Detect"
    name = frame.f_code.co_name
    is_made = name == "__init__" and type(frame.f_locals.get("self")).__name__ in ("Detect", "Page")
    return event == "call" and (is_made or name == "page_record")


def _note(frame, event, called):
    if not _is_a_moment(frame, event, called):
        return
    lines = []
    while frame:
        _, inside, file = frame.f_code.co_filename.rpartition("/layoutcli/")
        if inside and not frame.f_code.co_name.endswith(("module>", "comp>", "genexpr>")):
            lines.append(f"hop {file}:{frame.f_code.co_qualname}\n")
            for value in frame.f_locals.values():
                for held in value if isinstance(value, list | tuple) else [value]:
                    is_ours = type(held).__module__.startswith(("layoutcli", "__main__"))
                    lines += [f"type {type(held).__name__}\n"] if is_ours else []
        frame = frame.f_back
    with open(os.environ["HOPS_LOG"], "a") as log:
        log.writelines(reversed(lines))


def watch():
    sys.setprofile(_note)
    threading.setprofile(_note)


def trace(checkout):
    """The hops and the types, each once."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sitecustomize.py").write_text("import hops; hops.watch()")
        path = os.pathsep.join([folder, str(checkout), str(Path(__file__).parent)])
        log, page = Path(folder, "log"), Path(checkout, "layoutcli/quality/sample.pdf")
        flags = ("--model", "wren", "--resize", "bilinear", "--workers", "1")
        subprocess.run(
            [sys.executable, "-P", "-m", "layoutcli", "detect", page, *flags],
            env=os.environ | {"PYTHONPATH": path, "HOPS_LOG": str(log)},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        found = [line.split() for line in dict.fromkeys(log.read_text().splitlines())]
    return [[name for kind, name in found if kind == wanted] for wanted in ("hop", "type")]


if __name__ == "__main__":
    hops, types = trace(Path(sys.argv[1] if sys.argv[1:] else ".").absolute())
    print(*hops, f"{len(hops)} hops", " ".join(sorted(types)), f"{len(types)} types", sep="\n")
