"""Builds an op folder with aicpu_add_op, in a cache that processes share.

An entry of the cache holds a CMake tree, and a record of the contents of every file that the compiler read or wrote.
File times count for nothing: an object is compiled again if one of its sources has other contents, and if none has,
CMake is not run at all.
"""

import errno
import fcntl
import hashlib
import json
import os
import re
import shutil
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from . import _native, _tools
from ._libraries import PACKAGE
from ._messages import BuildError

_CMAKE_PACKAGE = PACKAGE / "lib/cmake/aicpu"
_PROJECT = Path(__file__).resolve().with_name("_cmake")
_SETTINGS = ("CXXFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE")  # CMake reads these only once

# An entry's file lock keeps other processes out, and this keeps other threads out. A forked child holds neither.
thread_lock = threading.RLock()
os.register_at_fork(after_in_child=lambda: globals().update(thread_lock=threading.RLock()))


@dataclass
class _Record:
    """What an entry's last build read and wrote. Each dict maps paths to digests of their contents."""

    package: dict[str, str]  # a package that was installed again may differ under the same version
    sources: dict[str, str] = field(default_factory=dict)  # the folder's C++ files, whether compiled or not
    inputs: dict[str, str] = field(default_factory=dict)  # all that the compiler read
    tree: dict[str, str] = field(default_factory=dict)  # all of the CMake tree
    products: dict[str, str] = field(default_factory=dict)  # the targets that were built from these inputs


class Build:
    """One target in an entry of the cache."""

    def __init__(self, entry: Path, folder: Path, recipe: Path, target: str, libraries: Sequence[Path] = ()) -> None:
        self.entry = entry
        self.folder = folder
        self.tree = entry / "build"
        self.product = self.tree / target
        files = [*folder.glob("*"), *folder.glob("*/**/*")]  # unlike rglob, this enters a subfolder that is a link
        self._sources = _digests(path for path in files if path.suffix in (".cpp", ".h"))
        self._libraries = libraries
        recipes = [*recipe.parent.glob("*.cmake"), _PROJECT / "CMakeLists.txt"]
        package = _digests([*recipes, *_CMAKE_PACKAGE.iterdir(), *PACKAGE.glob("lib/lib*")])
        self.record = _Record(package)
        with suppress(OSError, ValueError, TypeError, AttributeError):  # a record in any other form counts as none
            saved = _Record(**{name: {**it} for name, it in json.loads((entry / "record.json").read_text()).items()})
            self.record = saved if saved.package == package else self.record
        # These are taken before the build, so that an edit during it is seen the next time.
        self._digests = _digests(self.record.inputs) | self._sources
        self._changed = {path for path, old in self.record.inputs.items() if self._digests[path] != old}

    def is_current(self, *, headers_may_be_gone: bool = False) -> bool:
        return (
            not any(self._digests[path] or not headers_may_be_gone for path in self._changed)
            and self.record.sources.keys() == self._sources.keys()
            and self.record.products.get(str(self.product)) == self._product_digest()
        )

    def update(self, variables: Mapping[str, str]) -> None:
        record = self.record
        (self.entry / "record.json").unlink(missing_ok=True)  # so that a build that is killed is not trusted
        if not record.tree or _digests(record.tree) != record.tree:
            shutil.rmtree(self.tree, ignore_errors=True)
            record.products = {}
        if self._changed or record.sources != self._sources:
            record.products = {}
        for object_file, paths in _dependencies(self.tree):
            if not self._changed.isdisjoint(paths):
                object_file.unlink(missing_ok=True)
        self.product.unlink(missing_ok=True)  # a library may have changed, whatever its time says
        if not record.products:
            _tools.configure(_PROJECT, self.tree, variables, self.folder)
        try:
            _tools.make(self.tree, self.product.name, self.folder)
            record.products[str(self.product)] = self._product_digest()
        except BuildError:
            self._save_record()  # the objects that did compile are kept
            raise
        self._save_record()

    def _product_digest(self) -> str:
        return " ".join(map(digest, [self.product, *self._libraries]))

    def _save_record(self) -> None:
        read = {path for _, paths in _dependencies(self.tree) for path in paths}
        self.record.inputs = {path: self._digests.get(path) or digest(path) for path in read}
        self.record.sources = self._sources
        self.record.tree = _digests(self.tree.rglob("*"))
        (self.entry / "record.json").write_text(json.dumps(asdict(self.record)))


@contextmanager
def build(
    folder: Path, recipe: Path, target: str, options: Mapping[str, str] | None = None, libraries: Sequence[Path] = ()
) -> Iterator[Build]:
    """Brings `target` up to date. No other thread or process changes its entry until the block ends.

    `recipe` is the CMake file that defines the target (see _cmake/CMakeLists.txt), and `options` are its variables.
    `libraries` are the products of other entries that the target links.
    """
    folder = folder.resolve()
    _refuse_unless_buildable(folder)
    variables = {"aicpu_DIR": str(_CMAKE_PACKAGE), "AICPU_OP_FOLDER": str(folder), "AICPU_RECIPE": str(recipe)}
    variables |= options or {}
    name = re.sub(r"\W", "_", folder.name, flags=re.ASCII)[:40]
    name += "-" + _short_hash(_native.__version__, variables, [os.getenv(setting) for setting in _SETTINGS])
    try:
        compiler = _tools.compiler()
    except BuildError:
        # With no compiler, any compiler's build will do. Its headers have probably left the machine with it.
        for entry in _cache().glob(f"{name}-*"):
            with _locked(entry):
                if (built := Build(entry, folder, recipe, target, libraries)).is_current(headers_may_be_gone=True):
                    yield built
                    return
        raise
    entry = _cache() / f"{name}-{_short_hash(compiler, _tools.output_of([*compiler, '--version']))}"
    with _locked(entry) as obstacle:
        built = Build(entry, folder, recipe, target, libraries)
        if not built.is_current():
            if obstacle:
                raise BuildError(f"The cache cannot be written: {obstacle}. Set AICPU_CACHE_DIR to another folder.")
            built.update(variables | {"CMAKE_CXX_COMPILER": ";".join(compiler)})
        yield built


def source_list(sources: Iterable[str | os.PathLike[str]]) -> str:
    """The value of AICPU_OP_SOURCES, which names the further sources of an op."""
    paths = sorted({Path(source).resolve() for source in sources})
    for path in paths:
        _refuse_unless_cmake_takes(path)
        if not path.is_file():
            raise FileNotFoundError(errno.ENOENT, "No such source file", str(path))
    return ";".join(map(str, paths))


def digest(path: str | Path) -> str:
    """The digest of a file's contents, or "" if it cannot be read."""
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return ""


def _digests(paths: Iterable[str | Path]) -> dict[str, str]:
    return {str(path): digest(path) for path in paths}


def _short_hash(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:10]


def _refuse_unless_cmake_takes(path: Path) -> None:
    if character := re.search(r'[;"|\\\n]|\$(?:ENV)?[{<]', str(path)):
        raise BuildError(f"{path} could not be built: CMake cannot take a path with {character[0]!r}")


def _refuse_unless_buildable(folder: Path) -> None:
    _refuse_unless_cmake_takes(folder)
    if not (_CMAKE_PACKAGE / "aicpu-cann-targets.cmake").exists():
        raise BuildError(
            "This aicpu was built without Eigen, which op folders need. "
            "Install it (Debian: libeigen3-dev; conda-forge: eigen), and then build and install aicpu again."
        )


def _cache() -> Path:
    default = Path(os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "aicpu"
    return Path(os.getenv("AICPU_CACHE_DIR") or default).resolve()


@contextmanager
def _locked(entry: Path) -> Iterator[OSError | None]:
    """Yields why the entry cannot be written, if it cannot. It is then locked only against writers."""
    with thread_lock, ExitStack() as files:
        obstacle = None
        try:
            entry.mkdir(parents=True, exist_ok=True)
            fcntl.lockf(files.enter_context((entry / "lock").open("a")), fcntl.LOCK_EX)  # a fork would inherit flock's
        except OSError as error:
            obstacle = error
            with suppress(OSError):
                fcntl.lockf(files.enter_context((entry / "lock").open()), fcntl.LOCK_SH)
        yield obstacle


def _dependencies(tree: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each object file, with the files that the compiler read for it. The compiler lists those in Make's syntax."""
    for rule in tree.rglob("*.o.d"):
        words = re.findall(r"(?:\\.|[^\s\\])+", os.fsdecode(rule.read_bytes()).partition(": ")[2])
        paths = (re.sub(r"\\([ #\t])|\$(\$)", r"\1\2", word) for word in words)
        yield rule.with_suffix(""), [os.path.join(tree, path) for path in paths]
