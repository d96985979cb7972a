"""`aicpu check` on the ops in checked/: each folder is built and checked once, and the tests read its verdicts."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from aicpu._check import sources


@dataclass
class Result:
    status: int
    output: str
    folders: list

    def findings(self, op):
        return [it for folder in self.folders for it in folder["findings"] if op in (it["op"], it["test"])]

    def unchecked(self, test):
        return [it["why"] for folder in self.folders for it in folder["unchecked"] if f"Op.{test}" in it["tests"]]


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    return shutil.copytree(Path(__file__).with_name("checked"), tmp_path_factory.mktemp("check") / "a repository")


def check(top, *arguments):
    report = top.parent / "report.json"
    report.unlink(missing_ok=True)
    # With two threads, as on the machines where GetCPUNum - 2 hides the most.
    environment = {**os.environ, "AICPU_NUM_THREADS": "2"}
    command = [sys.executable, "-m", "aicpu", "check", "--json", report, *arguments]
    done = subprocess.run(command, cwd=top, env=environment, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    folders = json.loads(report.read_text())["folders"] if report.exists() else []
    return Result(done.returncode, done.stdout, folders)


@pytest.fixture(scope="module")
def sound(top):
    return check(top, "ops/sound")


@pytest.fixture(scope="module")
def faulty(top):
    return check(top, "ops/faulty", "--timeout", "2")


def marked_line(top, folder, op):
    file = f"ops/{folder}/op_kernel_aicpu/{folder}.cpp"
    lines = (top / file).read_text().splitlines()
    return next((f"{file}:{number}" for number, line in enumerate(lines, 1) if line.endswith(f"// {op}")), None)


FAULTS = {
    "ReadsPastEnd": ("out-of-bounds", "reads past the end of input 0 (x): element 6"),
    "WritesBeforeStart": ("out-of-bounds", "writes before output 0 (y): element -1"),
    "SkipsLastCell": ("unwritten", "output 0 (y) at [1, 2]"),
    "ClearsTooFewBytes": ("unwritten", "18 of 24 bytes"),
    "SkipsSecondOutput": ("unwritten", "output 1 (count)"),
    "SkipsSumOfNothing": ("unwritten", "output 0 (y)"),
    "SkipsOutputOfEmptyInput": ("unwritten", "24 of 24 bytes"),
    "OverrunsQuantized": ("out-of-bounds", "element 6 of qint8 [6]"),
    "ChecksSizeWhenSmall": ("out-of-bounds", "writes past the end of output 0 (y)"),
    "AddsToOutput": ("read-first", "output 0 (y) at [0, 0]"),
    "RewritesInput": ("input-written", "input 0 (x) at [1, 1]"),
    "AbortsOnTwoCpus": ("crash", "Aborted"),
    "HasNoGrain": ("zero-grain", "a grain of 0 for a total of 6"),
    "RestartsInEachShard": ("shards-differ", "output 0 (y) at [1, 0]"),
    "NeedsShardsInOrder": ("shards-differ", "depends on the shards"),
    "OverlapsShards": ("shards-overlap", "two shards write output 0 (y)"),
    "SharesByteWhenFine": ("shards-overlap", "two shards write output 0 (y)"),
    "SharesScratch": ("shards-differ", "the shards race"),
    "OverrunsWhenLarge": ("out-of-bounds", "writes past the end of output 0 (y): element 3000"),
    "DropsRemainderWhenLarge": ("unwritten", "output 0 (y) at [666666, 0]"),
    "NegatesWhenLarge": ("shards-differ", "is -1.5, but 1.5 at smaller sizes"),
    "DropsError": ("dropped-error", "returns OK, but status 1 (bad index)"),
    "DropsErrorOfScatter": ("dropped-error", "returns OK, but status 1 (bad index)"),
    "DropsErrorOfRows": ("dropped-error", "returns OK, but status 1 (bad index)"),
    "Hangs": ("hang", "within 2 s"),
    "MissesGolden": ("golden", "output 0 (y) at [1, 1] is 0.101, but golden.py gives 0.1"),
    "GivesNan": ("golden", "is nan"),
    "UsesFirstRowsMaximum": ("golden", "output 0 (y) at [1, 0]"),
    "UsesMaximumOfThree": ("golden", "in float32"),
    "ReadsDoublesAsFloats": ("golden", "in float64"),
    "AbortsOnScalar": ("crash", "Aborted"),
    "ForgetsBroadcasting": ("out-of-bounds", "reads past the end of input 1 (z)"),
}


@pytest.mark.parametrize("op", FAULTS)
def test_finds_each_fault_once(top, faulty, op):
    [finding] = faulty.findings(op)
    kind, words = FAULTS[op]
    assert (finding["severity"], finding["kind"], finding["test"]) == ("fault", kind, f"Op.{op}")
    assert words in finding["text"]
    assert finding["text"] in faulty.output
    assert marked_line(top, "faulty", op) in (None, finding["source"])


def test_a_fault_exits_with_1_and_its_repeats_are_folded(faulty):
    assert faulty.status == 1
    assert faulty.findings("ReadsPastEnd")[0]["repeats"] == ["Op.ReadsPastEnd_Again"]


def test_findings_with_different_causes_stay_apart(faulty):
    assert [it["test"] for it in faulty.findings("HasTwoFaults")] == ["Op.HasTwoFaults", "Op.HasTwoFaults_Int"]


def test_inference_tests_are_counted_apart(sound):
    [folder] = sound.folders
    assert (folder["tests"], folder["inference_tests"]) == (folder["calls"]["made"], 1)


@pytest.mark.parametrize(
    ("op", "replay"),
    [
        ("UsesFirstRowsMaximum", "fresh floats; golden.py"),
        ("UsesMaximumOfThree", "fresh floats, tiled "),
        ("ReadsDoublesAsFloats", "in float64; golden.py"),
        ("AbortsOnScalar", "x cut to []; "),
        ("ForgetsBroadcasting", "z cut to [0, 3]; "),
    ],
)
def test_a_variants_finding_says_what_was_changed(faulty, op, replay):
    [finding] = faulty.findings(op)
    assert finding["replay"].startswith(replay)
    assert finding["repeats"] == []


def test_the_summary_tells_what_the_golden_saw_and_which_dtypes_never_ran(sound):
    [folder] = sound.folders
    assert folder["calls"]["golden_agreed"] == 10 < folder["calls"]["golden_agreed_variants"]
    assert folder["dtypes_never_run"]["Halves"] == ["float16"]
    assert "golden.py agreed with 10 calls and " in sound.output and "Halves never ran in float16." in sound.output


def test_a_refused_call_is_tiled_as_inference_allows(faulty):
    assert "times, indices to [3000], y to [3000, 2];" in faulty.findings("DropsErrorOfRows")[0]["replay"]


def test_goes_on_past_a_test_that_crashes_or_fails(top, faulty):
    [crash], [failure] = faulty.findings("Op.CrashesInTest"), faulty.findings("Op.Unknown")
    assert crash["text"] == "a test crashes: Segmentation fault"
    assert crash["source"] == marked_line(top, "faulty", "CrashesInTest")
    assert failure["text"] == "a test fails"
    assert "Which is: 2" in failure["detail"]


@pytest.mark.parametrize(
    ("op", "status"),
    [
        ("OverrunsWhenLarge", -11),
        ("SkipsLastCell", 1),
        ("DropsError", 1),
        ("MissesGolden", 1),
        ("UsesMaximumOfThree", 1),
        ("AbortsOnScalar", -6),
    ],
)
def test_a_finding_repeats_by_its_command(faulty, op, status):
    [finding] = faulty.findings(op)
    done = subprocess.run(shlex.split(finding["command"]), capture_output=True, text=True, check=False)
    assert finding["text"] in done.stdout
    assert done.returncode == status


# This comes after the tests of `faulty`, as a new check ends the commands of the last one's findings.
def test_a_filter_picks_tests(top):
    [folder] = check(top, "ops/faulty", "--filter", "*Crashes*:*Skips*-*Sum*:*Output*").folders
    assert [it["test"] for it in folder["findings"]] == ["Op.CrashesInTest", "Op.SkipsLastCell"]
    assert check(top, "ops/faulty", "--filter", "None").folders[0]["error"] == "the filter picks no test"


def test_sound_ops_have_only_these_notes(sound):
    findings = sound.folders[0]["findings"]
    assert {(it["severity"], it["op"], it["kind"]) for it in findings} == {
        ("note", "", "test"),  # of inference
        ("note", "FillsInferred", "inference"),
        ("note", "Misinferred", "inference"),
        ("note", "ReadsWiderAxis", "out-of-bounds"),
        ("note", "Averages", "shards-differ"),
        ("note", "HasBrokenGolden", "golden-error"),
        ("note", "HasFlatGolden", "golden-shape"),
        ("note", "ScalesByOtherName", "golden"),
        ("note", "Conjugates", "golden"),
        ("note", "SumsAlong", "axis"),
        ("note", "FlipsSigns", "axis"),
        ("note", "SumsAlong", "optional-attribute"),
        ("note", "TrustsIndex", "out-of-bounds"),
        ("note", "TrustsFloatIndex", "out-of-bounds"),
    }
    assert sound.status == 0


@pytest.mark.parametrize(
    ("test", "why"),
    [
        ("Less_DeclaresWiderOutput", "wider dtype"),
        ("CopyBytes_SizeBelowShape", "size disagrees with its shape"),
        ("FillsInferred_OutputTooSmall", "smaller output than inference"),
        ("FillsInferred_OutputTooLarge", "larger output than inference"),
        ("SetsShape_LargerThanBuffer", "only sets the output's shape"),
        ("SetsShape_AsDeclared", "only sets the output's shape"),
        ("Pads", "padding"),
        ("FillsInferred_EmptyInput", "empty input"),
        ("DrawsFromDevice", "random"),
        ("DrawsFromState", "random"),
        ("DrawsFromClock", "random"),
        ("NeedsMock", "does not repeat outside its test"),
    ],
)
def test_says_what_it_could_not_check(sound, test, why):
    assert any(why in reason for reason in sound.unchecked(test))


@pytest.mark.parametrize(
    "test",
    [
        *["Copy", "Add_InputsShareBuffer", "Add_InPlace", "RoundsAtEdges", "Scatters", "FlipsSigns"],
        "SplitsEachImage",
        *["ScatterElements", "RepeatInterleave", "SparseReshape", "InvertPermutation", "LinSpace"],
    ],
)
def test_reaches_the_parallel_path(sound, test):
    skipped = {it["what"] for it in sound.folders[0]["unchecked"] if f"Op.{test}" in it["tests"]}
    assert {what for what in skipped if what != "inference" and not what.startswith("other values")} == {"values"}


@pytest.mark.parametrize("test", ["Scales", "Scales_ByDefault", "AddsAll", "AddsBias", "WritesItsRef", "HasWideGolden"])
def test_asks_the_golden(sound, test):
    assert not [reason for reason in sound.unchecked(test) if "golden" in reason or "written" in reason]


@pytest.mark.parametrize(("sanitizer", "op"), [("thread", "Races"), ("address", "OverrunsScratch")])
def test_a_sanitizer_finds_its_fault_and_none_in_the_pool(top, sanitizer, op):
    result = check(top, "ops/sanitized", "--sanitize", sanitizer)
    [finding] = result.findings(op)
    assert finding["kind"] == "sanitizer"
    assert not result.findings("Op.PoolOrdersItsShards")
    assert finding["source"] == marked_line(top, "sanitized", op)


def test_a_sanitizers_path_may_be_relative_to_the_build(tmp_path):
    log = "    #0 operator() ../an op/op_kernel_aicpu/k.cpp:6 (op_kernel_test+0x1f108)"
    assert sources.locate(tmp_path / "build/test", [], log) == f"{tmp_path}/an op/op_kernel_aicpu/k.cpp:6"


def test_a_folder_with_no_call_replayed_does_not_pass(top):
    result = check(top, "ops/unreplayed")
    assert (result.status, result.folders[0]["calls"]["made"], result.folders[0]["calls"]["replayed"]) == (2, 1, 0)
    assert "not checked: the call: a tensor holds strings" in result.output


def test_support_and_headers_are_compiled_apart_from_the_folder(top, cache, tmp_path):
    files = {
        "common/inc/short_ops.h": (top / "common/inc/short_ops.h").read_text(),
        "tests/ut/op_kernel_aicpu/utils/short_tests.h": next(top.rglob("short_tests.h")).read_text(),
        "tests/ut/op_kernel_aicpu/utils/aicpu_test_utils.cpp": "int Status() { return 0; }",
        "sharing/op_kernel_aicpu/kernel.cpp": '#include "kernel_util.h"\n#include "short_ops.h"\n'
        "OP(Copy) { return Copy(); }",
        "sharing/op_graph/it_proto.h": '#include "graph/operator_reg.h"',
        "sharing/tests/ut/op_kernel_aicpu/test_it.cpp": '#include "utils/short_tests.h"\n'
        "[[gnu::weak]] int Status() { return 9; }\nTEST_F(Op, Copy) { X().Y().Expect(Status()); }",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert check(top, tmp_path).status == 0
    [entry] = cache.glob("sharing-*")
    log = (entry / "op_kernel_test.log").read_text()
    assert "kernel.cpp" in log and "aicpu_test_utils" not in log and "invalid-pch" not in log
    assert "/test.h" in (entry / "build/build.ninja").read_text()
    next(tmp_path.rglob("aicpu_test_utils.cpp")).write_text("int Status() { return 1; }")
    assert check(top, tmp_path).status == 1


def test_checks_all_of_a_repository_and_goes_on_past_what_fails(top):
    other = top.parent / "other"
    for name, kernel, test in [("broken", "int x = y;", ""), ("idle", "", ""), ("untested", "", None)]:
        (other / name / "tests/ut/op_kernel_aicpu").mkdir(parents=True)
        (other / name / "op_kernel_aicpu").mkdir()
        (other / name / "op_kernel_aicpu/kernel.cpp").write_text(kernel)
        if test is not None:
            (other / name / "tests/ut/op_kernel_aicpu/test_it.cpp").write_text(test)
    (other / "tests/ut/op_kernel_aicpu/utils").mkdir(parents=True)
    result = check(top, other, "missing")
    assert [(Path(folder["folder"]).name, folder["exit_status"]) for folder in result.folders] == [
        (name, 2) for name in ("broken", "idle", "untested", "missing")
    ]
    for folder, words in zip(result.folders, ["error: ", "made no call", "has no tests", "not a folder"], strict=True):
        assert words in folder["error"]
    assert result.status == 2
