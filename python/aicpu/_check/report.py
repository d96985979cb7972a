"""What the check of one folder found, for people and as JSON."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Severity = Literal["fault", "note"]
_COUNTS = ("made", "replayed", "refused", "parallel", "parallel_tiled", "golden_agreed", "golden_agreed_variants")


@dataclass(frozen=True)
class Verdict:
    """What golden.py makes of a call."""

    event: str  # agrees, unchecked, note or fault
    text: str = ""
    kind: str = "golden"
    tensor: str = ""
    changes: str = ""  # those of the variant that the verdict is about; empty for the test's own call
    agreed: int = 0  # with how many calls golden.py agreed: the test's own, and then its variants


@dataclass
class Finding:
    severity: Severity
    kind: str
    op: str
    text: str
    test: str
    replay: str
    command: str
    tensor: str = ""
    source: str = ""
    detail: str = ""  # what a test or a sanitizer printed
    repeats: list[str] = field(default_factory=list)  # the test of each further call with the same cause

    @property
    def cause(self) -> tuple[str, ...]:
        """What findings have in common if one fix would mend them all."""
        words = self.text
        if self.kind not in ("golden", "inference"):  # one line of a template serves every dtype
            words = re.sub(r"\b(?:q?u?int|b?float|complex)\d+\b|\bbool\b", "", words)
        words = re.sub(r"\[[-\d, ]*\]|[-+]?(?:\b\d[\w.+-]*|\bnan\b|\binf\b)", "", words)
        return self.severity, self.kind, self.op, self.tensor, words, self.source or ("" if self.op else self.test)

    def print(self) -> None:
        others = list(dict.fromkeys(test for test in self.repeats if test != self.test))
        again = f"{_count(len(self.repeats), 'more call')}" if self.repeats else ""
        again += f", in {', '.join(others[:3])}{', ...' if others[3:] else ''}" if others else ""
        rows = {"at": self.source, "test": self.test, "replay": self.replay, "also": again, "repeat": self.command}
        print(f"{self.severity} [{self.kind}] {self.op}{': ' if self.op else ''}{self.text}")
        for name, value in rows.items():
            if value:
                print(f"  {name + ':':8}{value}")
        print(textwrap.indent(self.detail + "\n", "  | ") if self.detail else "")


@dataclass
class Report:
    folder: str
    error: str = ""  # why it could not be built or run
    tests: int = 0  # of the kernel
    inference_tests: int = 0
    calls: Counter[str] = field(default_factory=Counter)
    dtypes_declared: set[tuple[str, str]] = field(default_factory=set)  # each op, with each dtype of its data
    dtypes_run: set[tuple[str, str]] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)
    unchecked: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # the tests, by what and why

    def add(self, finding: Finding) -> None:
        """A finding with the cause of an earlier one is only counted among that one's repeats."""
        for first in self.findings:
            if first.cause == finding.cause:
                first.repeats.append(finding.test)
                return
        self.findings.append(finding)

    def skip(self, what: str, why: str, test: str = "") -> None:
        self.unchecked.setdefault((what, why), []).extend([test] if test else [])

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def dtypes_never_run(self) -> dict[str, list[str]]:
        """For each op, the dtypes that its proto lists and that no call got it to accept."""
        by_op: dict[str, list[str]] = {}
        for op, dtype in sorted(self.dtypes_declared - self.dtypes_run):
            by_op.setdefault(op, []).append(dtype)
        return by_op

    @property
    def exit_status(self) -> int:
        return 1 if self.count("fault") else 2 if self.error else 0

    def print(self) -> None:
        for finding in sorted(self.findings, key=lambda finding: finding.severity):
            finding.print()
        for (what, why), tests in self.unchecked.items():
            where = f" ({_count(len(tests), 'call')}, first in {tests[0]})" if tests else ""
            print(f"not checked: {what}: {why}{where}")
        if self.error:
            print(f"error: {self.error}")
        print(f"{self.folder}: {self._summary()}\n", flush=True)

    def as_json(self) -> dict[str, Any]:
        return {
            "folder": self.folder,
            "exit_status": self.exit_status,
            "error": self.error or None,
            "tests": self.tests,
            "inference_tests": self.inference_tests,
            "calls": {name: self.calls[name] for name in _COUNTS},
            "dtypes_never_run": self.dtypes_never_run,
            "findings": [asdict(finding) for finding in self.findings],
            "unchecked": [{"what": what, "why": why, "tests": tests} for (what, why), tests in self.unchecked.items()],
        }

    def _summary(self) -> str:
        if self.exit_status == 2:
            return "could not be checked"
        return (
            f"{_count(self.count('fault'), 'fault')}, {_count(self.count('note'), 'note')}. "
            f"{_count(self.tests, 'test')} made {_count(self.calls['made'], 'call')}; "
            f"{self.calls['replayed']} replayed, {self.calls['refused']} of them refused; "
            f"{self.calls['parallel']} reached the parallel path, "
            f"{self.calls['parallel_tiled']} of them only when tiled. "
            f"golden.py agreed with {_count(self.calls['golden_agreed'], 'call')} "
            f"and {_count(self.calls['golden_agreed_variants'], 'variant')}."
        ) + "".join(f" {op} never ran in {', '.join(dtypes)}." for op, dtypes in self.dtypes_never_run.items())


def print_totals(reports: Sequence[Report]) -> None:
    print(f"{_count(len(reports), 'folder')}: {sum(report.exit_status == 0 for report in reports)} with no fault")
    for status, words in (1, "with faults"), (2, "could not be checked"):
        if folders := [report.folder for report in reports if report.exit_status == status]:
            print(f"{len(folders)} {words}: {', '.join(folders)}")


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"
