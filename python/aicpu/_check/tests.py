"""Runs a folder's own tests, and collects the calls that they make."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import programs, sources
from .report import Finding, Report, Severity

_PROGRESS = re.compile(r"\[ +(RUN|OK|FAILED|SKIPPED) +\] ([^\s,]+)")
_NO_TEST = "(outside any test)"


@dataclass(frozen=True)
class Call:
    test: str
    op: str
    file: Path


def working_folder(program: Path) -> Path:
    """Where aicpu_add_op would run the tests. recipes/tests.cmake writes that down."""
    return Path(os.fsdecode(program.with_name("working_folder").read_bytes()))


def run_tests(program: Path, calls_folder: Path | None, test_filter: str, seconds: float, report: Report) -> list[Call]:
    """With no `calls_folder` these are inference tests: nothing is recorded, and a failure is only a note.

    After a test that ends the process, the rest run in a new one.
    """
    severity: Severity = "fault" if calls_folder else "note"
    folder = working_folder(program)
    wanted, _, unwanted = test_filter.partition("-")
    calls: list[Call] = []
    begun: list[str] = []

    def fail(test: str, text: str, lines: list[str], frames: list[int]) -> None:
        selection = [] if test == _NO_TEST else [f"--gtest_filter={test}"]
        command = f"cd {shlex.quote(str(folder))} && {shlex.join([str(program), *selection])}"
        source = sources.locate(program, frames, "\n".join(lines))
        report.add(Finding(severity, "test", "", text, test, "", command, source=source, detail=sources.excerpt(lines)))

    while True:
        recording = ["--record", f"{calls_folder}/{len(begun)}-"] if calls_folder else []
        remaining = f"--gtest_filter={wanted}-{':'.join([unwanted, *begun])}"
        run = programs.run([program, *recording, remaining], seconds, folder)
        parts = list(_split(run.lines))
        for test, verdict, lines in parts:
            begun += [test] * (test != _NO_TEST)
            events = [event for event in map(programs.event_in, lines) if event]
            lines = [line for line in lines if not line.startswith(programs.MARK)]
            for event in (event for event in events if event["event"] == "call"):
                report.calls["made"] += 1
                if event["obstacle"]:
                    report.skip("the call", event["obstacle"], test)
                else:
                    calls.append(Call(test, event["op"], Path(event["file"])))
            if verdict == "FAILED":
                fail(test, "a test fails", lines, [])
        frames = [frame for event in events if event["event"] == "crash" for frame in event["frames"]]
        if test != _NO_TEST:
            fail(test, f"a test {run.ending}", lines, frames)
            continue
        if run.status != 0 and all(verdict != "FAILED" for _, verdict, _ in parts):
            fail(test, f"the program of tests {run.ending}", lines, frames)
        if calls_folder:
            report.tests = len(begun)
        else:
            report.inference_tests = len(begun)
        return calls


def _split(lines: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each test's name, verdict and output, and what lies between them. The last part has no verdict."""
    test = _NO_TEST
    output: list[str] = []
    for line in lines:
        progress = _PROGRESS.search(line)
        if progress and (progress[1] == "RUN" or progress[2] == test):
            yield test, progress[1], output
            test, output = progress[2] if progress[1] == "RUN" else _NO_TEST, []
        else:
            output.append(line)
    yield test, "", output
