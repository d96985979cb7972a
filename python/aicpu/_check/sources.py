"""Finds the line of a folder's source that a crash or a sanitizer's report points at."""

import re
import subprocess
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

# ccache may make a path relative to the build.
_PLACE = re.compile(r"(?:^| )((?:\.\.)?/(?:(?! /| \.\./).)*?\.(?:cpp|cc|h|hpp|inc)):([1-9]\d*)", re.MULTILINE)
_FRAME = re.compile(r" +#\d+ ")
_MOST_LINES = 8


def locate(program: Path, frames: Sequence[int], log: str) -> str:
    """The innermost line that is a kernel's, or else a test's."""
    places = _PLACE.findall(_lines_of(program, tuple(frames)) + log)
    places = [
        ((program.parent / file).resolve(), line)
        for file, line in places
        if "/op_kernel_aicpu/" in file or "/op_host/" in file
    ]
    if not places:
        return ""
    file, line = places[0]
    return f"{file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file}:{line}"


def excerpt(lines: Sequence[str]) -> str:
    """The part of a process's output that tells why it failed."""
    lines = [line for line in lines if line.strip(" =") and ("/op_kernel_aicpu/" in line or not _FRAME.match(line))]
    first = next((i for i, line in enumerate(lines) if re.search(r"Sanitizer: |: Failure$", line)), None)
    return "\n".join(line[:200] for line in (lines[-_MOST_LINES:] if first is None else lines[first:][:_MOST_LINES]))


@lru_cache
def _lines_of(program: Path, frames: tuple[int, ...]) -> str:
    if not frames:
        return ""
    command = ["addr2line", "--inlines", "--exe", str(program), *map(hex, frames)]
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout
    except FileNotFoundError:  # the finding stands without its line
        return ""
