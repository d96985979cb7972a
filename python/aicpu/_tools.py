"""Finds and runs the programs that build an op folder, and says in few words why they failed."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

from ._messages import BuildError

_CMAKE_ERROR = re.compile(r"^CMake Error.*?:\s(.*?)(?=^\S|\Z)", re.MULTILINE | re.DOTALL)
# With the lines that quote the source.
_COMPILER_ERROR = re.compile(
    r"^\S.*(?:\berror: |undefined reference to |multiple definition of |ld: cannot find ).*(?:\n +\d* \|.*)*",
    re.MULTILINE,
)
_LONGEST_ERROR = 2000


def compiler() -> list[str]:
    """The command that CMake will take for the C++ compiler."""
    chosen = os.environ.get("CXX", "").strip()
    if not chosen:
        return [_require("A C++ compiler", "g++", "cxx-compiler", "c++", "g++", "clang++")]
    name, *arguments = [chosen] if os.path.exists(chosen) else shlex.split(chosen)
    return [_require(f"The compiler {name}, which CXX names,", "g++", "cxx-compiler", name), *arguments]


def cmake() -> str:
    return _require("CMake", "cmake", "cmake", "cmake")


def build_tool() -> str:
    return _require("Ninja or Make", "ninja-build", "ninja", "ninja", "make")


def output_of(command: list[str]) -> bytes:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).stdout


def run(command: list[str], log: Path, subject: Path) -> None:
    # Messages are picked out by their English words.
    environment = {**os.environ, "LC_ALL": "C"}
    with log.open("wb") as file:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, env=environment, check=False)
    if done.returncode != 0:
        cause = _first_error(log.read_text(errors="replace"))[:_LONGEST_ERROR]
        raise BuildError(f"{subject} could not be built:\n{cause}\nThe whole log is {log}")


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
