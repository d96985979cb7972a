"""The fixed rows of the comparison, read from bench/workloads.txt."""

import dataclasses
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, get_args

from .cases import Case
from .layout import Layout, integers

_CLASSES = {case_class.op: case_class for case_class in get_args(Case)}


def _number(text: str) -> float:
    return int(text) if text.removeprefix("-").isdecimal() else float(text)


# By the type of a field. Any other is text.
_PARSERS: dict[object, Callable[[str], Any]] = {
    int: int,
    float: _number,
    bool: {"yes": True, "no": False}.__getitem__,
    tuple[int, ...]: integers,
    Layout: Layout.parse,
}


def _read(text: str) -> Iterator[tuple[str, Case]]:
    for table in text.split("\n\n"):
        lines = [words for line in table.splitlines() if (words := line.partition("#")[0].split())]
        if not lines:
            continue
        (op, *columns), *rows = lines
        parsers = {field.name: _PARSERS.get(field.type, str) for field in dataclasses.fields(_CLASSES[op])}
        for name, *cells in rows:
            if len(cells) != len(columns):
                raise ValueError(f"{name} must have one cell for each column")
            fields = {column: parsers[column](cell) for column, cell in zip(columns, cells, strict=True)}
            yield name, _CLASSES[op](**fields)


_TABLES = Path(__file__).parent.parent / "workloads.txt"
WORKLOADS = {name: case for name, case in _read(_TABLES.read_text()) if not name.startswith("tiny/")}
