"""Registers the ops of a folder or a module. The registry keeps an op's first kernel for good."""

import errno
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from . import _native, _schema
from ._libraries import OLD_STRING_ABI, PACKAGE, open_library
from ._messages import BuildError

_RECIPE = Path(__file__).resolve().parent / "_cmake/module.cmake"
_CANN_LIBRARY = PACKAGE / "lib/libaicpu_cann_python.so"
_HOW_TO_LINK = (
    "A module must link this package's libraries, and no other libaicpu. "
    f"Build it with -DCMAKE_PREFIX_PATH={PACKAGE}, or load its op folder."
)


@dataclass(frozen=True)
class _Module:
    origin: Path
    files: Mapping[str, str]  # the digest of each file that it was made from
    kernels: list[tuple[str, bool]]  # each op's name, and whether its kernel is the registry's


built_in_ops = set(_native.op_names())  # less those that a loaded kernel has replaced
_modules: dict[Path, _Module] = {}


def load(path: str | os.PathLike[str], sources: Iterable[str | os.PathLike[str]] = ()) -> list[str]:
    """Register the ops of a CANN op folder, or of a shared library of kernels, and return their names.

    A folder is built first, unless the cache has it; that raises BuildError if it fails. Loading again does nothing.
    `sources` are further C++ files to build with a folder.
    A kernel cannot be replaced, so RuntimeError is raised if its sources have changed since, or its name is taken.
    """
    from . import _build  # here, as its imports take longer than the rest of the package

    origin = Path(path).resolve()
    if not origin.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
    further = _build.source_list([sources] if isinstance(sources, str | os.PathLike) else sources)
    if not origin.is_dir():
        if further:
            raise ValueError(f"{origin} is a library, so no sources can be built with it")
        with _build.thread_lock:
            return _register(origin, origin, {str(origin): _build.digest(origin)})
    if not (origin / "op_kernel_aicpu").is_dir():
        raise BuildError(f"{origin} is not an op folder: it has no op_kernel_aicpu")
    with _build.build(origin, _RECIPE, "op.so", {"AICPU_OP_SOURCES": further}) as built:
        files = {os.path.normpath(file): digest for file, digest in built.record.inputs.items()}
        read = {file: digest for file, digest in files.items() if not file.startswith(f"{built.tree}/")}
        return _register(origin, built.product, read)


def _register(origin: Path, library: Path, files: Mapping[str, str]) -> list[str]:
    if origin not in _modules:
        _modules[origin] = _Module(origin, files, _open(origin, library))
    module = _modules[origin]
    if module.files != files:
        raise RuntimeError(f"{origin} has changed since it was loaded. Restart Python to run the new code.")
    if not module.kernels:
        raise RuntimeError(f"{origin} registered no kernel here. " + (_HOW_TO_LINK if origin == library else ""))
    for op, is_first in module.kernels:
        if not is_first:
            _require_same_kernel(op, module)
    return sorted({op for op, _ in module.kernels})


def _open(origin: Path, library: Path) -> list[tuple[str, bool]]:
    if _CANN_LIBRARY.exists():
        open_library(str(_CANN_LIBRARY))  # a module then needs no path to it
    _native.take_registrations()
    try:
        open_library(str(library))
    except OSError as error:
        advice = f". {_HOW_TO_LINK}" if "aicpu" in str(error).removeprefix(str(library)) else ""
        if re.search(r"undefined symbol: _ZNK?5aicpu\w*RKSs", str(error)):  # RKSs is the old ABI's const std::string&
            advice = f". {OLD_STRING_ABI}"
        raise RuntimeError(f"{origin} could not be loaded: {error}{advice}") from None
    kernels = _native.take_registrations()
    built_in_ops.difference_update(op for op, _ in kernels)
    _schema.known.clear()
    return kernels


def _require_same_kernel(op: str, module: _Module) -> None:
    first = next((other for other in _modules.values() if (op, True) in other.kernels), None)
    if first is None or not _have_same_code(first, module):
        raise RuntimeError(
            f"{module.origin} has a kernel for {op}, but the one from {first.origin if first else 'elsewhere'} "
            "was loaded first, and stays. Restart Python to run the new one."
        )


def _have_same_code(a: _Module, b: _Module) -> bool:
    """Whether one module is a copy of the other, or contains its kernel, as a folder that calls a sibling's does."""
    if set(a.files.values()) == set(b.files.values()):
        return True
    shared = a.files.keys() & b.files.keys()
    return any(file.endswith(".cpp") for file in shared) and all(a.files[file] == b.files[file] for file in shared)
