"""Loading and its cache. A kernel cannot be unloaded, so each use of one has a process of its own."""

import os
import select
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import run_python

import aicpu
from aicpu import _build

PACKAGE = Path(aicpu.__file__).parent
LIBRARIES = [f"-L{PACKAGE}/lib", "-Wl,--no-as-needed", "-laicpu_cann_python", "-laicpu_python"]
KERNEL = """
#include "cpu_kernel.h"
%s
namespace aicpu {
struct %s : CpuKernel {
  uint32_t Compute(CpuKernelContext& ctx) override { return *static_cast<int*>(ctx.Output(0)->GetData()) = %s, 0; }
};
const char* const kName = "%s";
REGISTER_CPU_KERNEL(kName, %s);
}
"""
PRELUDE = """
def answer(op="Answer"):
    print(aicpu.run_op(op, out=np.zeros((), np.int32)))

def try_load(path):
    try:
        aicpu.load(path)
    except RuntimeError as error:
        print(error)
"""


def write_op(folder, op, header, value):
    source = folder / "op_kernel_aicpu" / f"{op}_aicpu.cpp"
    source.parent.mkdir(parents=True)
    source.write_text(KERNEL % (header, op, value, op, op))
    return source


def run(*lines):
    return run_python(PRELUDE + "\n".join(lines)).splitlines()


def compile_library(source, library, *options):
    includes = [f"-I{PACKAGE}/include", f"-I{PACKAGE}/include/aicpu/cann"]
    subprocess.run(["c++", "-std=c++17", "-shared", "-fPIC", *includes, source, *options, "-o", library], check=True)
    return library


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It reads its answer from a header outside it."""
    folder = tmp_path_factory.mktemp("ops") / "a repository #1" / "answer"
    header = '#include "../../value.h"\nint Value() { return kValue; }'
    write_op(folder, "Answer", header, "Value()")
    (folder / "op_kernel_aicpu/answer.h").write_text("int Value();\n")
    folder.with_name("value.h").write_text("constexpr int kValue = 1;\n")
    return folder


@pytest.fixture
def value(folder):
    """Edits keep the size and the time."""
    header = folder.with_name("value.h")

    def write(text):
        before = header.stat()
        header.write_text(f"constexpr int kValue = {text};\n")
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))

    yield write
    write(1)


def test_two_processes_share_one_build_which_outlasts_a_touch(folder, cache):
    script = f"print(aicpu.load({str(folder)!r})); answer()"
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(run, [script] * 2)) == [["['Answer']", "1"]] * 2
    [log] = cache.glob("answer-*/op.so.log")
    assert "Answer_aicpu.cpp" in log.read_text()  # a second build would have had nothing to compile
    log.unlink()
    for file in folder.parent.rglob("*"):
        os.utime(file)
    assert run(script, script) == ["['Answer']", "1"] * 2
    assert not log.exists()


def test_an_edit_is_built_and_never_passes_for_the_old_code(folder, value):
    header = str(folder.with_name("value.h"))
    edit = f"open({header!r}, 'w').write('constexpr int kValue = 2;\\n')"
    load = f"try_load({str(folder)!r})"
    assert run(load, edit, load) == [f"{folder} has changed since it was loaded. Restart Python to run the new code."]
    value("x")
    with pytest.raises(aicpu.BuildError, match=r"could not be built:\n.*value.h:1:\d+: error: .*x") as failure:
        aicpu.load(folder)
    assert str(failure.value).count("error:") == 1
    value(3)
    assert run(load, "answer()") == ["3"]


def test_a_damaged_entry_is_built_again(folder, cache):
    load = f"aicpu.load({str(folder)!r}); answer()"
    run(load)
    [entry] = cache.glob("answer-*")
    for file in entry / "build/op.so", *entry.rglob("*.o"):
        os.truncate(file, file.stat().st_size // 2)
    assert run(load) == ["1"]
    (entry / "build/op.so").unlink()
    assert run(load) == ["1"]


@pytest.mark.parametrize("text", ["", "[]", "null", "{}", '{"package": 1}', '{"package": {}, "other": {}}', "\udcff"])
def test_a_record_in_another_form_counts_as_none(tmp_path, text):
    (tmp_path / "record.json").write_text(text, errors="surrogateescape")
    assert not _build.Build(tmp_path, tmp_path, tmp_path, "op.so").is_current()


def test_a_current_build_loads_from_a_read_only_cache(folder, cache, value):
    load = f"try_load({str(folder)!r})"
    run(load)
    # Modes do not bind root, so the process refuses its own writes.
    read_only = """
def refuse_writes(event, arguments):
    if event in ("os.mkdir", "os.remove") or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        if str(arguments[0]).startswith(os.environ["AICPU_CACHE_DIR"]):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
import errno, os, sys
sys.addaudithook(refuse_writes)"""
    assert run(read_only, load, "answer()") == ["1"]
    value(2)
    assert "The cache cannot be written: [Errno 30] Read-only" in run(read_only, load)[0]


def test_a_current_build_loads_with_no_compiler_and_none_of_its_headers(folder, value, monkeypatch):
    load = f"try_load({str(folder)!r})"
    run(load)
    monkeypatch.setenv("CXX", "no-such-compiler")
    header = folder.with_name("value.h")
    header.unlink()
    assert run(load, "answer()") == ["1"]
    header.write_text("constexpr int kValue = 2;\n")
    assert "no-such-compiler, which CXX names, was not found" in run(load)[0]


def test_a_fork_during_a_load_keeps_no_lock(folder):
    assert run(
        "import os, subprocess, sys, threading, warnings",
        "from aicpu import _build, _load",
        "warnings.simplefilter('ignore')",
        "held, forked = threading.Event(), threading.Event()",
        "def hold():",
        f"    with _build.build(_build.Path({str(folder)!r}), _load._RECIPE, 'op.so', {{'AICPU_OP_SOURCES': ''}}):",
        "        held.set(), forked.wait()",
        "threading.Thread(target=hold).start(), held.wait()",
        "if os.fork() == 0:",
        "    import signal; signal.alarm(60)",
        f"    aicpu.load({str(folder)!r}), answer(), sys.stdout.flush(), os._exit(0)",
        "forked.set(), os.wait()",
    ) == ["1"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_slow_compiler_is_named_and_does_not_outlive_its_python(tmp_path, monkeypatch, stop):
    source = write_op(tmp_path / "op", "Answer", "", "0")
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    # In place of the kernel's compiler, a process that holds the pipe open for as long as it lives.
    launcher = tmp_path / "launcher"
    launcher.write_text(f'#!/bin/sh\ncase "$*" in *Answer*) sleep 100 > "{pipe}";; *) "$@";; esac\n')
    launcher.chmod(0o755)
    monkeypatch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", str(launcher))
    script = """
import aicpu, aicpu._tools, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
aicpu._tools._SLOW_SECONDS, aicpu._tools.on_slow_source = 0.2, print
aicpu.load("op")"""
    command = [sys.executable, "-u", "-c", script]
    python = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    with python, pipe.open() as compiler:
        assert f"{source}\n" in python.stdout
        python.send_signal(stop)
        assert select.select([compiler], [], [], 60)[0] and compiler.read() == ""


def test_a_folder_may_call_its_siblings_kernel(folder):
    sibling = folder.with_name("twice")
    write_op(sibling, "Twice", '#include "../../answer/op_kernel_aicpu/answer.h"', "2 * Value()")
    assert run(f"aicpu.load({str(folder)!r})", f"aicpu.load({str(sibling)!r})", "answer('Twice')") == ["2"]


def test_a_link_error_asks_for_further_sources_and_they_are_built(tmp_path):
    write_op(tmp_path / "op", "Answer", "int Value();", "Value()")
    source = tmp_path / "a value.cpp"
    source.write_text("int Value() { return 7; }")
    with pytest.raises(aicpu.BuildError, match=r"undefined reference to .Value.*\n.*in `sources`"):
        aicpu.load(tmp_path / "op")
    with pytest.raises(FileNotFoundError, match=r"lost\.cpp"):
        aicpu.load(tmp_path / "op", "lost.cpp")
    assert run(f"aicpu.load({str(tmp_path / 'op')!r}, [{str(source)!r}])", "answer()") == ["7"]


def test_the_old_string_abi_is_named(tmp_path, monkeypatch):
    write_op(tmp_path, "Answer", "", "0")
    monkeypatch.setenv("CXXFLAGS", "-D_GLIBCXX_USE_CXX11_ABI=0")
    with pytest.raises(aicpu.BuildError, match="compiled with -D_GLIBCXX_USE_CXX11_ABI=0, but aicpu is not") as failure:
        aicpu.load(tmp_path)
    [object_file] = Path(str(failure.value).partition("The whole log is ")[2]).parent.rglob("Answer*.o")
    with pytest.raises(RuntimeError, match="compiled with -D_GLIBCXX_USE_CXX11_ABI=0, but aicpu is not"):
        aicpu.load(compile_library(object_file, tmp_path / "old.so", *LIBRARIES))


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    """Another kernel for Answer, built by hand, and its object file."""
    place = tmp_path_factory.mktemp("module")
    compile_library(write_op(place, "Answer", "", "42"), place / "answer.o", "-c")
    return compile_library(place / "answer.o", place / "answer.so", *LIBRARIES)


def test_a_module_loads_and_keeps_its_name_from_a_later_kernel(folder, module):
    clash = f"try_load({str(folder)!r})"
    first, again, answer = run(f"aicpu.load({str(module)!r})", clash, clash, "answer()")
    assert first == again and f"has a kernel for Answer, but the one from {module} was loaded first" in first
    assert answer == "42"


def test_a_module_that_is_cut_short_is_refused(module, tmp_path):
    (tmp_path / "cut.so").write_bytes(module.read_bytes()[:5000])
    assert run(f"try_load({str(tmp_path / 'cut.so')!r})")[0].endswith("could not be loaded: the file is cut short")


@pytest.fixture(scope="module")
def other_aicpu(tmp_path_factory):
    """The package's library, under the soname of an installed one."""
    library = tmp_path_factory.mktemp("other") / "libaicpu.so.0"
    contents = (PACKAGE / "lib/libaicpu_python.so").read_bytes()
    library.write_bytes(contents.replace(b"libaicpu_python.so\0", b"libaicpu.so.0".ljust(19, b"\0")))
    return library


def test_another_aicpu_in_the_process_is_left_alone(other_aicpu, module, monkeypatch):
    monkeypatch.setenv("LD_PRELOAD", f"{os.getenv('LD_PRELOAD', '')} {other_aicpu}")
    assert run(
        "import ctypes",
        "theirs = ctypes.CDLL('libaicpu.so.0')._ZN5aicpu13GetNumThreadsEv",
        "aicpu.set_num_threads(theirs() + 1)",
        "print(aicpu.get_num_threads() - theirs())",
        f"aicpu.load({str(module)!r})",
        "answer()",
    ) == ["1", "42"]


@pytest.mark.parametrize("is_found", [True, False])
def test_a_module_of_another_aicpu_is_told_how_to_link(other_aicpu, module, tmp_path, is_found):
    path = [f"-Wl,-rpath,{other_aicpu.parent}"] if is_found else []
    foreign = compile_library(module.with_suffix(".o"), tmp_path / "foreign.so", other_aicpu, *path)
    [message] = run(f"try_load({str(foreign)!r})")
    assert "no other libaicpu" in message and f"-DCMAKE_PREFIX_PATH={PACKAGE}" in message


def test_what_is_no_op_folder_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        aicpu.load(tmp_path / "nowhere")
    with pytest.raises(aicpu.BuildError, match="it has no op_kernel_aicpu"):
        aicpu.load(tmp_path)
    with pytest.raises(RuntimeError, match=r"test_load\.py could not be loaded: .*ELF"):
        aicpu.load(__file__)
    write_op(tmp_path / "a;b", "Answer", "", "0")
    with pytest.raises(aicpu.BuildError, match="CMake cannot take a path with ';'"):
        aicpu.load(tmp_path / "a;b")


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    write_op(tmp_path, "Answer", "", "0")
    toolchain = tmp_path / "no_eigen.cmake"
    toolchain.write_text("set(CMAKE_DISABLE_FIND_PACKAGE_Eigen3 ON)")
    monkeypatch.setenv("CMAKE_TOOLCHAIN_FILE", str(toolchain))
    with pytest.raises(aicpu.BuildError, match=r"built:\nEigen was not found. Install it \(Debian: libeigen3-dev"):
        aicpu.load(tmp_path)
    monkeypatch.setenv("CXX", shutil.which("c++"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sysconfig.get_path", lambda _: str(tmp_path))
    with pytest.raises(aicpu.BuildError, match=r"was not found. Install it \(Debian: cmake"):
        aicpu.load(tmp_path)
    monkeypatch.delenv("CXX")
    with pytest.raises(aicpu.BuildError, match=r"A C\+\+ compiler was not found. Install it \(Debian: g\+\+"):
        aicpu.load(tmp_path)
    monkeypatch.setattr("aicpu._build._CMAKE_PACKAGE", tmp_path)  # as if it had no aicpu::cann
    with pytest.raises(aicpu.BuildError, match=r"built without Eigen.*libeigen3-dev.*install aicpu again"):
        aicpu.load(tmp_path)
