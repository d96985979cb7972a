"""Finds and runs the programs that build an op folder, and says in few words why they failed."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from subprocess import PIPE

from ._libraries import OLD_STRING_ABI
from ._messages import BuildError

_CMAKE_ERROR = re.compile(r"^CMake Error.*?:\s(.*?)(?=^\S|\Z)", re.MULTILINE | re.DOTALL)
# An error of the compiler or the linker, with the lines after it that quote the source.
_COMPILER_ERROR = re.compile(
    r"^\S.*(?:\berror: |undefined reference to |multiple definition of |ld: cannot find ).*(?:\n +\d* \|.*)*",
    re.MULTILINE,
)
_LONGEST_ERROR = 2000
# Runs its arguments, and ends its whole process group once its input gives a line or closes. So no compiler outlives
# the wait for it, whether Python is interrupted or killed.
_GUARD = 'exec 3<&0 </dev/null; (read -r line <&3; kill 0) & exec "$@"'
_SLOW_SECONDS = 10.0

on_slow_source: Callable[[str], None] | None = None  # `aicpu check` sets this, to show what a build is waiting for


def compiler() -> list[str]:
    """The command that CMake will take for the C++ compiler."""
    chosen = os.environ.get("CXX", "").strip()
    if not chosen:
        return [_require("A C++ compiler", "g++", "cxx-compiler", "c++", "g++", "clang++")]
    name, *arguments = [chosen] if os.path.exists(chosen) else shlex.split(chosen)
    return [_require(f"The compiler {name}, which CXX names,", "g++", "cxx-compiler", name), *arguments]


def output_of(command: list[str]) -> bytes:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).stdout


def configure(project: Path, tree: Path, variables: Mapping[str, str], subject: Path) -> None:
    cmake = _require("CMake", "cmake", "cmake", "cmake")
    tool = _require("Ninja or Make", "ninja-build", "ninja", "ninja", "make")
    generator = "Ninja" if Path(tool).name == "ninja" else "Unix Makefiles"
    variables = {**variables, "CMAKE_BUILD_TYPE": "Release", "CMAKE_MAKE_PROGRAM": tool}
    definitions = [f"-D{name}={value}" for name, value in variables.items()]
    _run([cmake, "-S", project, "-B", tree, "-G", generator, *definitions], tree, "configure", subject)


def make(tree: Path, target: str, subject: Path) -> None:
    jobs = os.getenv("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    keep_dependencies = ["--", "-d", "keepdepfile"] if (tree / "build.ninja").exists() else []
    command = [_require("CMake", "cmake", "cmake", "cmake"), "--build", str(tree), "--target", target]
    _run([*command, "--parallel", jobs, *keep_dependencies], tree, target, subject)


def _run(command: Sequence[str | Path], tree: Path, name: str, subject: Path) -> None:
    log = tree.with_name(f"{name}.log")
    environment = {**os.environ, "LC_ALL": "C"}  # errors are picked out of the log by their English words
    guarded = ["/bin/sh", "-c", _GUARD, "sh", *command]
    with (
        log.open("wb") as file,
        subprocess.Popen(guarded, stdin=PIPE, stdout=file, stderr=file, env=environment, preexec_fn=os.setpgrp) as tool,
    ):
        try:
            _wait(tool, tree)
        finally:
            tool.communicate(b"\n")
    if tool.returncode != 0:
        text = log.read_text(errors="replace")
        cause = _first_error(text)[:_LONGEST_ERROR] + _advice(text)
        raise BuildError(f"{subject} could not be built:\n{cause}\nThe whole log is {log}")


def _wait(tool: "subprocess.Popen[bytes]", tree: Path) -> None:
    """Waits for a build, and tells `on_slow_source` of each source that has been compiling for a whole interval."""
    seen: set[str] = set()
    told: set[str] = set()
    while on_slow_source and tool.returncode is None:
        with suppress(subprocess.TimeoutExpired):
            tool.wait(_SLOW_SECONDS)
        compiling = set(_sources_compiling(tree))
        for source in sorted((compiling & seen) - told):
            on_slow_source(source)
            told.add(source)
        seen = compiling
    tool.wait()


def _sources_compiling(tree: Path) -> Iterator[str]:
    """Neither Ninja nor Make logs what is still running, so this looks at the processes that work in the tree."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended, or is another user's
            if (process / "cwd").readlink() == tree:
                words = os.fsdecode((process / "cmdline").read_bytes()).split("\0")
                yield from (
                    os.path.normpath(tree / word)
                    for before, word in pairwise(words)
                    if before == "-c" and word.endswith((".cpp", ".cc"))
                )


def _advice(log: str) -> str:
    # The linker prints the old ABI's string as std::string, and the new one's as std::__cxx11::basic_string.
    if re.search(r"undefined (reference to|symbol:) .?aicpu::.*\bstd::string\b", log):
        return f"\n{OLD_STRING_ABI}"
    if re.search(r"undefined (reference to|symbol:)", log):
        return "\nIf another file defines that, give it to aicpu.load in `sources`, or to aicpu check with --source."
    return ""


def _require(what: str, debian: str, conda: str, *names: str) -> str:
    # pip puts programs beside the interpreter, which is not on the path unless its environment was activated.
    path = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    for name in names:
        if found := shutil.which(name, path=path):
            return os.path.abspath(found)
    raise BuildError(f"{what} was not found. Install it (Debian: {debian}; conda-forge: {conda}).")


def _first_error(log: str) -> str:
    if error := _COMPILER_ERROR.search(log):
        return error[0]
    if error := _CMAKE_ERROR.search(log):
        return " ".join(error[1].split())
    return "\n".join(log.splitlines()[-10:])
