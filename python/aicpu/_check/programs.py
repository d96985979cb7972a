"""Runs the programs of a check, which tell what they find in lines of the form `@aicpu JSON`."""

import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Event = dict[str, Any]
MARK = "@aicpu "


@dataclass(frozen=True)
class Run:
    lines: list[str]  # of standard output and standard error
    status: int
    timed_out: bool

    @property
    def events(self) -> list[Event]:
        return [event for event in map(event_in, self.lines) if event]

    @property
    def ending(self) -> str:
        if self.timed_out:
            return "does not end in time"
        return f"crashes: {signal.strsignal(-self.status)}" if self.status < 0 else f"exits with {self.status}"


def run(command: Sequence[str | Path], seconds: float, folder: Path | None = None) -> Run:
    # GoogleTest's variables would change which tests run, and what they print.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GTEST_")}
    with tempfile.TemporaryFile("a+", errors="replace", newline="\n") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, cwd=folder, env=environment
        )
        try:
            timed_out = not _ends(process, seconds)
            if timed_out:
                process.send_signal(signal.SIGALRM)  # the recorder answers this with its stack
                _ends(process, 1)
        finally:
            process.kill()
            process.wait()
        output.seek(0)
        return Run([line.rstrip("\n") for line in output], process.returncode, timed_out)


def event_in(line: str) -> Event | None:
    try:
        return dict(json.loads(line.removeprefix(MARK))) if line.startswith(MARK) else None
    except ValueError:  # another thread wrote into the line
        return None


def _ends(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    return True
