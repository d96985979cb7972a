"""Builds an op folder with aicpu_add_op, in a cache that processes share.

Each folder has a CMake tree there, and a record of the contents of every file that the compiler read. Times count for
nothing: an object is compiled again if one of its files has other contents, and if none has, CMake is not run at all.
"""

import fcntl
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import _native, _tools
from ._libraries import PACKAGE
from ._messages import BuildError

__all__ = ["PACKAGE", "Build", "BuildError", "build", "digest"]

_CMAKE_PACKAGE = PACKAGE / "lib/cmake/aicpu"
_PROJECT = Path(__file__).resolve().with_name("_cmake")
_SOURCE_SUFFIXES = frozenset({".cpp", ".h"})
_SETTINGS = ("CXXFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE")  # that CMake reads only once


@dataclass(frozen=True)
class Build:
    directory: Path
    inputs: Mapping[str, str]  # the digest of each file that the compiler read


@contextmanager
def build(folder: Path, recipe: Path, options: Mapping[str, str] | None = None) -> Iterator[Build]:
    """No other thread or process touches the tree until the block ends.

    `recipe` is the CMake file that says what to build (see _cmake/CMakeLists.txt), and `options` are its variables.
    """
    folder = folder.resolve()
    _refuse_unless_buildable(folder)
    compiler = _tools.compiler()
    variables = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CXX_COMPILER": ";".join(compiler),
        "aicpu_DIR": str(_CMAKE_PACKAGE),
        "AICPU_OP_FOLDER": str(folder),
        "AICPU_RECIPE": str(recipe),
        **(options or {}),
    }
    key = [
        _native.__version__,
        variables,
        _tools.output_of([*compiler, "--version"]),
        [os.getenv(name) for name in _SETTINGS],
    ]
    name = re.sub(r"\W", "_", folder.name, flags=re.ASCII)[:40]
    tree = _cache() / f"{name}-{hashlib.sha256(ascii(key).encode()).hexdigest()[:16]}"
    try:
        tree.parent.mkdir(parents=True, exist_ok=True)
        lock = tree.with_suffix(".lock").open("w")
    except OSError as error:
        raise BuildError(f"The cache cannot be written: {error}. Set AICPU_CACHE_DIR to another folder.") from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield Build(tree, _update(tree, folder, recipe, variables))


def digest(path: str | Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _refuse_unless_buildable(folder: Path) -> None:
    if not (folder / "op_kernel_aicpu").is_dir():
        raise BuildError(f"{folder} is not an op folder: it has no op_kernel_aicpu")
    if character := re.search(r'[;"|\\\n]|\$(?:ENV)?[{<]', str(folder)):
        raise BuildError(f"{folder} could not be built: CMake cannot take a path with {character[0]!r}")
    if not (_CMAKE_PACKAGE / "aicpu-cann-targets.cmake").exists():
        raise BuildError(
            "This aicpu was built without Eigen, which op folders need. "
            "Install it (Debian: libeigen3-dev; conda-forge: eigen), and then build and install aicpu again."
        )


def _cache() -> Path:
    default = Path(os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "aicpu"
    return Path(os.getenv("AICPU_CACHE_DIR") or default).resolve()


def _update(tree: Path, folder: Path, recipe: Path, variables: Mapping[str, str]) -> dict[str, str]:
    record_file = tree / "record.json"
    # A package that was installed again may differ under the same version.
    package = _digests([recipe, _PROJECT / "CMakeLists.txt", *_CMAKE_PACKAGE.iterdir(), *PACKAGE.glob("lib/lib*")])
    try:
        record = json.loads(record_file.read_text())
    except (OSError, ValueError):
        record = None
    if record is None or record["package"] != package:
        shutil.rmtree(tree, ignore_errors=True)
        tree.mkdir()
        record = {"inputs": {}, "sources": None}

    files = [*folder.glob("*"), *folder.glob("*/**/*")]  # unlike rglob, this enters a subfolder that is a link
    sources = sorted(str(path) for path in files if path.suffix in _SOURCE_SUFFIXES)
    # Taken before the build, so that an edit during it is seen the next time.
    before = _digests({*record["inputs"], *sources})
    changed = {path for path, old in record["inputs"].items() if before[path] != old}
    if not changed and record["sources"] == sources:
        return dict(record["inputs"])

    record_file.unlink(missing_ok=True)  # so that a build that is killed is not trusted
    for product, paths in _dependencies(tree):
        if not changed.isdisjoint(paths):
            product.unlink(missing_ok=True)
    _configure(tree, folder, variables)
    failure = None
    try:
        _compile(tree, folder)
    except BuildError as error:
        failure = error
    read = {path for _, paths in _dependencies(tree) for path in paths}
    inputs = {path: before.get(path) or digest(path) for path in read}
    record_file.write_text(json.dumps({"package": package, "inputs": inputs, "sources": None if failure else sources}))
    if failure:
        raise failure
    return inputs


def _digests(paths: Iterable[str | Path]) -> dict[str, str]:
    return {str(path): digest(path) for path in paths}


def _dependencies(tree: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each object, with the files that the compiler says it read. It says so in Make's syntax."""
    for rule in tree.rglob("*.o.d"):
        words = re.findall(r"(?:\\.|[^\s\\])+", os.fsdecode(rule.read_bytes()).partition(": ")[2])
        paths = (re.sub(r"\\([ #\t])|\$(\$)", r"\1\2", word) for word in words)
        yield rule.with_suffix(""), [os.path.join(tree, path) for path in paths]


def _configure(tree: Path, folder: Path, variables: Mapping[str, str]) -> None:
    cmake, tool = _tools.cmake(), _tools.build_tool()
    generator = "Ninja" if Path(tool).name == "ninja" else "Unix Makefiles"
    definitions = [f"-D{name}={value}" for name, value in {**variables, "CMAKE_MAKE_PROGRAM": tool}.items()]
    command = [cmake, "-S", str(_PROJECT), "-B", str(tree), "-G", generator, *definitions]
    _tools.run(command, tree / "configure.log", folder)


def _compile(tree: Path, folder: Path) -> None:
    jobs = os.getenv("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    keep_dependencies = ["--", "-d", "keepdepfile"] if (tree / "build.ninja").exists() else []
    command = [_tools.cmake(), "--build", str(tree), "--parallel", jobs, *keep_dependencies]
    _tools.run(command, tree / "build.log", folder)
