"""Checks one op folder: builds it, runs its tests, replays their calls, and asks its golden."""

import json
import os
import shlex
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

from .. import _build, _tools
from .._messages import BuildError
from . import programs, sources
from .builder import build_tests
from .report import Finding, Report, Verdict
from .tests import Call, run_tests, working_folder

_MAX_CALLS_PER_TEST = 50
_MAX_JOBS = 4
_REPLAYS_PER_PROGRAM = 30  # a program of tests, or all replays of one call, may take as long as this many replays


@dataclass(frozen=True)
class Options:
    sanitize: str | None
    timeout: float
    sources: Sequence[Path]  # further ones of the op
    test_filter: str  # in GoogleTest's syntax

    @property
    def program_timeout(self) -> float:
        return _REPLAYS_PER_PROGRAM * max(self.timeout, 2)


def check_folder(folder: Path, options: Options) -> Report:
    report = Report(str(folder))
    if not folder.is_dir():
        report.error = f"{folder} is not a folder"
    elif not (folder / "op_kernel_aicpu").is_dir():
        report.error = f"{folder} is not an op folder, and none is below it: an op folder has op_kernel_aicpu"
    elif not any(folder.glob("tests/ut/op_kernel_aicpu/test_*.cpp")):
        report.error = f"{folder} has no tests whose calls could be replayed: tests/ut/op_kernel_aicpu/test_*.cpp"
    else:
        _progress("building")
        _tools.on_slow_source = lambda source: _progress(f"still compiling {sources.shown(Path(source))}")
        try:
            with build_tests(folder, "kernel", options.sanitize or "", options.sources) as built:
                _Check(built, options, report).run()
            _run_inference_tests(folder, options, report)
        except (BuildError, OSError) as error:
            report.error = str(error)
    return report


def _run_inference_tests(folder: Path, options: Options, report: Report) -> None:
    """A failure is only a note: it is not about the kernel, and may come from the repository's own test support."""
    if not any(folder.glob("tests/ut/op_host/test_*_infershape.cpp")):
        return
    if options.sanitize:  # they pass a shape where a tensor is due, and a rule then reads past it
        report.skip("the inference tests", "they are not run with a sanitizer")
        return
    _progress("building and running its inference tests")
    try:
        with build_tests(folder, "inference", "", options.sources) as built:
            run_tests(built.product, None, options.test_filter, options.program_timeout, report)
    except BuildError as error:
        report.skip("the inference tests", str(error))


class _Check:
    def __init__(self, built: _build.Build, options: Options, report: Report) -> None:
        self.folder = built.folder
        self.options = options
        self.report = report
        self.program = built.product
        self.calls_folder = built.entry / "calls"
        self.comparable: dict[str, Call] = {}  # by the file that describes the call's values

    def run(self) -> None:
        shutil.rmtree(self.calls_folder, ignore_errors=True)
        self.calls_folder.mkdir()
        _progress("running its tests")
        calls = run_tests(
            self.program, self.calls_folder, self.options.test_filter, self.options.program_timeout, self.report
        )
        self._replay(self._first_of_each_test(calls))
        self._ask_golden()
        if not self.report.calls["made"]:
            picks_none = not self.report.tests and self.options.test_filter != "*"
            self.report.error = "the filter picks no test" if picks_none else "the tests made no call"
        elif not self.report.calls["replayed"]:
            self.report.error = "no call could be replayed"
        # Only the calls that a finding's command names are kept.
        commands = " ".join(finding.command for finding in self.report.findings)
        for file in self.calls_folder.iterdir():
            if f"/{file.stem.partition('.')[0]}.call" not in commands:
                file.unlink()

    def _first_of_each_test(self, calls: list[Call]) -> list[Call]:
        counts: Counter[str] = Counter()
        chosen = []
        for call in calls:
            counts[call.test] += 1
            if counts[call.test] <= _MAX_CALLS_PER_TEST:
                chosen.append(call)
            else:
                self.report.skip("the call", f"it is not among its test's first {_MAX_CALLS_PER_TEST}", call.test)
        return chosen

    def _replay_command(self, call: Call) -> list[str]:
        return [str(self.program), "--replay", str(call.file), f"{self.options.timeout:g}"]

    def _replay(self, calls: list[Call]) -> None:
        def replay(call: Call) -> programs.Run:
            return programs.run(self._replay_command(call), self.options.program_timeout, working_folder(self.program))

        if calls:
            _progress(f"replaying {len(calls)} call{'s' * (len(calls) > 1)} ", end="")
            with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), _MAX_JOBS)) as pool:
                for call, run in zip(calls, pool.map(replay, calls), strict=True):
                    self._take(call, run)
                    print(".", end="", file=sys.stderr, flush=True)
            print(file=sys.stderr)

    def _take(self, call: Call, run: programs.Run) -> None:
        causes = set()  # several variants of the call may meet one fault
        for event in run.events:
            match event["event"]:
                case "fault" | "note" as severity:
                    command = shlex.join([*self._replay_command(call), event["key"]])
                    finding = Finding(
                        severity, event["kind"], call.op, event["text"], call.test, event["replay"], command
                    )
                    finding.tensor = event["tensor"]
                    finding.source = sources.locate(self.program, event["frames"], event["log"])
                    finding.detail = sources.excerpt(event["log"].splitlines())
                    if finding.cause not in causes:
                        self.report.add(finding)
                    causes.add(finding.cause)
                case "dtype":
                    self.report.dtypes_run.add((call.op, event["ran"]))
                    self.report.dtypes_declared.update((call.op, dtype) for dtype in event["declared"])
                case "end" if event["reach"] != "none":
                    self.report.calls["replayed"] += 1
                    self.report.calls["refused"] += event["status"] != 0
                    self.report.calls["parallel"] += event["reach"] != "serial"
                    self.report.calls["parallel_tiled"] += event["reach"] == "tiled"
        if values := [event for event in run.events if event["event"] == "values"]:
            description = call.file.with_suffix(".call.json")
            description.write_text(json.dumps(values))
            self.comparable[str(description)] = call
        for what, why in dict.fromkeys((it["what"], it["why"]) for it in run.events if it["event"] == "unchecked"):
            self.report.skip(what, why, call.test)
        if run.status != 0:
            last_line = [line for line in run.lines if line and not line.startswith(programs.MARK)][-1:]
            self.report.skip("the rest of the call", ": ".join([f"the replayer {run.ending}", *last_line]), call.test)

    def _ask_golden(self) -> None:
        """Runs the golden in a process of its own, as it may crash, or change TensorFlow's mode."""
        golden = self.folder / "tests/assets/golden.py"
        if not golden.is_file():
            self.report.skip("values", "the folder has no tests/assets/golden.py")
            return
        ignore_current_folder = ["-P"] if sys.version_info >= (3, 11) else []
        command = [sys.executable, *ignore_current_folder, "-m", f"{__package__}.golden", str(golden)]
        waiting = list(self.comparable)
        if waiting:
            _progress("comparing with golden.py")
        while waiting:
            run = programs.run([*command, "--events", *waiting], self.options.program_timeout)
            verdicts = run.events
            if len(verdicts) < len(waiting):
                ending = asdict(Verdict("note", f"golden.py {run.ending}", "golden-error"))
                verdicts += [ending] * (len(waiting) - len(verdicts) if run.timed_out or not verdicts else 1)
            for file, verdict in zip(waiting, verdicts, strict=False):
                call = self.comparable[file]
                self.report.calls["golden_agreed"] += verdict["agreed"] > 0
                self.report.calls["golden_agreed_variants"] += max(verdict["agreed"] - 1, 0)
                if verdict["event"] == "unchecked":
                    self.report.skip("values", verdict["text"], call.test)
                elif verdict["event"] != "agrees":
                    repeat = shlex.join([*command, file])
                    replay = "; ".join(filter(None, [verdict["changes"], "golden.py"]))
                    about = call.op, verdict["text"], call.test, replay, repeat, verdict["tensor"]
                    self.report.add(Finding(verdict["event"], verdict["kind"], *about))
            del waiting[: len(verdicts)]


def _progress(text: str, end: str = "\n") -> None:
    print(f"  {text}", end=end, file=sys.stderr, flush=True)
