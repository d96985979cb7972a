"""Builds a folder's programs of tests, from parts that folders share wherever it can."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

from .. import _build

_RECIPES = Path(__file__).resolve().with_name("recipes")
_SIGNS_OF_ROOT = ("version.cmake", "build.sh", "common/inc", "tests/ut/op_kernel_aicpu/utils")  # as in aicpu_add_op
_INCLUDES_EIGEN = re.compile(rb"#\s*include.*(kernel_util\.h|eigen_tensor\.h|Eigen/)")
_CONFIGURES_HEADERS = re.compile(rb"#\s*define\s+(EIGEN_|GTEST_|_GLIBCXX_)|#\s*undef\s+NDEBUG")


@contextmanager
def build_tests(
    folder: Path, kind: Literal["kernel", "inference"], sanitize: str, sources: Sequence[Path]
) -> Iterator[_build.Build]:
    options = {"SANITIZE": sanitize}
    libraries = []
    if root := _repository_of(folder):
        with _build.build(
            root / "tests/ut", _RECIPES / "support.cmake", f"{kind}.a", options | {"ROOT": str(root)}
        ) as support:
            libraries.append(support.product)
            options["SUPPORT"] = str(support.tree)
    options["AICPU_OP_SOURCES"] = _build.source_list(sources)
    if _suits_precompiled_headers(folder):
        options["PRECOMPILED"] = str(_precompiled_headers(sanitize))
    with _build.build(folder, _RECIPES / "tests.cmake", f"op_{kind}_test", options, libraries) as built:
        yield built


def _repository_of(folder: Path) -> Path | None:
    """The top of the CANN repository that holds the folder, if that has test support to compile."""
    for top in folder.resolve().parents:
        if sum((top / sign).exists() for sign in _SIGNS_OF_ROOT) > 1:
            return (
                top
                if any(top.glob("tests/ut/common/*.cpp")) or any(top.glob("tests/ut/op_kernel_aicpu/utils/*.cpp"))
                else None
            )
    return None


def _suits_precompiled_headers(folder: Path) -> bool:
    """Whether the kernel includes Eigen anyway, and no macro of the folder's has to come before it."""

    def read(subfolder: str) -> bytes:
        files = (file for file in (folder / subfolder).rglob("*") if file.suffix in (".cpp", ".h") and file.is_file())
        return b"\n".join(file.read_bytes() for file in files)

    kernel = read("op_kernel_aicpu")
    return bool(_INCLUDES_EIGEN.search(kernel)) and not _CONFIGURES_HEADERS.search(kernel + read("tests/ut"))


@cache  # they are large, so they are verified once in a run
def _precompiled_headers(sanitize: str) -> Path:
    for target in "kernel.h.gch", "inference.h.gch", "test.h.gch":
        with _build.build(_RECIPES, _RECIPES / "precompiled.cmake", target, {"SANITIZE": sanitize}) as built:
            tree = built.tree
    return tree
