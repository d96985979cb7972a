"""python -m aicpu._check.golden GOLDEN [--events] CALL...: compares replayed calls with a folder's golden.py.

Each CALL is a JSON file that lists a test's call, and then its variants.
"""

import inspect
import json
import re
import sys
import types
import warnings
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from . import domain, tolerance
from .programs import MARK
from .report import Verdict
from .tolerance import Array


class Call:
    def __init__(self, description: dict[str, Any], origin: "Call | None" = None) -> None:
        self.origin = origin  # the test's own call, if this is a variant of it
        data = Path(description["file"]).read_bytes()
        self.op: str = description["op"]
        self.inputs = [_array(tensor, data) for tensor in description["inputs"]]
        self.outputs = {tensor["label"]: _array(tensor, data) for tensor in description["outputs"]}
        self.changed_inputs = [_array(tensor, data) for tensor in description["changed_inputs"]]
        self.attrs: dict[str, Any] = description["attrs"]
        self.defaults: dict[str, Any] = description["defaults"]  # the proto's
        self.ports: list[dict[str, Any]] = description["ports"]

    def ask(self, function: Callable[..., Any], inputs: list[Array], attrs: dict[str, Any]) -> list[Array]:
        outputs = self.outputs.values()
        parameters = inspect.signature(function).parameters.values()
        required = [it for it in parameters if it.kind <= it.POSITIONAL_OR_KEYWORD and it.default is it.empty]
        result = function(
            *self._by_port([array.copy() for array in inputs], sum(it.name not in attrs for it in required)),
            **attrs,
            input_dtypes=[array.dtype.name for array in inputs],
            output_dtypes=[array.dtype.name for array in outputs],
            input_ori_shapes=[array.shape for array in inputs],
            output_ori_shapes=[array.shape for array in outputs],
            input_formats=["ND"] * len(inputs),
            input_ori_formats=["ND"] * len(inputs),
        )
        arrays = [np.asarray(item) for item in (result if isinstance(result, list | tuple) else [result])]
        if any(array.dtype.kind in "OSU" for array in arrays):
            raise TypeError(f"it returns {type(result).__name__}, which holds no numbers")
        return arrays

    def _by_port(self, inputs: list[Array], least: int) -> list[Array | list[Array] | None]:
        """An argument for each port of the proto: a list for a dynamic one, and None for one that is left out."""
        arguments: list[Array | list[Array] | None] = []
        for port in self.ports:
            arrays = [inputs[i] for i in port["inputs"]]
            arguments.append(arrays if port["is_dynamic"] else next(iter(arrays), None))
        arguments += inputs[sum(len(port["inputs"]) for port in self.ports) :]
        while len(arguments) > least and arguments[-1] is None:
            arguments.pop()
        return arguments


class Golden:
    def __init__(self, file: Path, ops: set[str]) -> None:
        self.file = file
        self.ops = ops

    def judge(self, descriptions: list[dict[str, Any]]) -> Verdict:
        """Judges a test's call, and then its variants. Those count only if golden.py agrees on the test's own call."""
        own, *variants = descriptions
        if (verdict := self._judge_call(own)).event != "agrees":
            return verdict
        agreed = 1
        doubted = Verdict("agrees")
        for variant in variants:
            verdict = self._judge_call(variant, Call(own))
            if verdict.event == "fault":
                return replace(verdict, changes=variant["changes"], agreed=agreed)
            if verdict.kind == "golden-domain" and doubted.event == "agrees":
                doubted = replace(verdict, changes=variant["changes"])
            agreed += verdict.event == "agrees"  # a variant that golden.py cannot judge is not worth a note
        return replace(doubted, agreed=agreed)

    def _judge_call(self, description: dict[str, Any], origin: Call | None = None) -> Verdict:
        try:
            call = Call(description, origin)
        except (TypeError, ValueError, ImportError) as error:
            return Verdict("unchecked", f"NumPy cannot hold a tensor: {error}")
        try:
            function = self._function_for(call.op)
            if function is None or not call.outputs:
                return Verdict("unchecked", "the call has no output" if function else "golden.py lacks the op")
            # An attribute that the test leaves out may have the proto's default, or the golden's own.
            verdict = self._compare(call, function, call.defaults | call.attrs)
        except (Exception, SystemExit) as error:
            return Verdict("note", f"golden.py cannot run: {type(error).__name__}: {error}"[:300], "golden-error")
        try:
            if verdict.event != "agrees" and self._compare(call, function, call.attrs).event == "agrees":
                return Verdict("agrees")
        except Exception:  # the golden cannot do without the proto's defaults
            pass
        return verdict

    @cached_property
    def _functions(self) -> dict[str, Callable[..., Any]]:
        module = sys.modules["golden"] = types.ModuleType("golden")
        module.__file__ = str(self.file)
        exec(compile(self.file.read_bytes(), self.file, "exec"), vars(module))
        names = vars(module)
        functions = {op: names[name] for op, name in names.get("__golden__", {}).get("kernel", {}).items()}
        for op, name in (names.get("__spec__") or {}).items():
            is_bound = next(iter(inspect.signature(names[name].golden).parameters), "") == "self"
            functions[op] = (names[name]() if is_bound else names[name]).golden
        return functions

    def _function_for(self, op: str) -> Callable[..., Any] | None:
        """A golden is listed under its folder's name, which need not resemble the op's."""
        by_name = {name.replace("_", "").lower(): function for name, function in self._functions.items()}
        only = next(iter(by_name.values())) if len(by_name) == len(self.ops) == 1 else None
        return by_name.get(op.replace("_", "").lower(), only)

    def _compare(self, call: Call, function: Callable[..., Any], attrs: dict[str, Any]) -> Verdict:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            results = call.ask(function, call.inputs, attrs)
        if len(results) != len(call.outputs):
            text = f"golden.py gives {len(results)} outputs, but the call has {len(call.outputs)}"
            return Verdict("note", text, "golden-shape")
        for index, ((label, got), want) in enumerate(zip(call.outputs.items(), results, strict=True)):
            if want.shape != got.shape and not want.size == got.size == 1:
                text = f"{label} has the shape {list(got.shape)}, but golden.py gives {list(want.shape)}"
                return Verdict("note", text, "golden-shape", label)
            want = want.reshape(got.shape)
            wrong = tolerance.mismatches(got, want)
            in_place = (array for array in call.changed_inputs if (array.shape, array.dtype) == (got.shape, got.dtype))
            if not wrong.any() or any(not tolerance.mismatches(array, want).any() for array in in_place):
                continue

            def ask(inputs: list[Array], index: int = index, shape: tuple[int, ...] = got.shape) -> Array:
                return call.ask(function, inputs, attrs)[index].reshape(shape)

            doubt = self._doubt_about_attrs(call, function) or tolerance.doubt(got, want, call.inputs, ask, index)
            if call.origin:
                doubt = doubt or tolerance.doubt_about_variant(got, want, call.inputs, ask, call.origin.outputs[label])
            if any(issubclass(warning.category, RuntimeWarning) for warning in caught):
                doubt = doubt or "NumPy warns of the arithmetic"
            at = tuple(int(i) for i in np.argwhere(wrong)[0])
            text = f"{label} at {list(at)} is {got[at]!s}, but golden.py gives {want[at]!s}"
            text += f" ({wrong.sum()} of {wrong.size} differ, in {got.dtype.name})"
            if not doubt and call.origin and (lost := domain.doubt(call.origin.inputs, call.inputs, want, ask)):
                return Verdict("note", f"{text}; {lost}", "golden-domain", label)
            return Verdict("note", f"{text}; {doubt}", tensor=label) if doubt else Verdict("fault", text, tensor=label)
        return Verdict("agrees")

    def _doubt_about_attrs(self, call: Call, function: Callable[..., Any]) -> str:
        """Why the attributes might explain a mismatch, or "". A golden silently drops those that it does not know."""
        parameters = inspect.signature(function).parameters
        source = self.file.read_text(errors="replace")
        for name, value in call.attrs.items():
            default = call.defaults.get(name, getattr(parameters.get(name), "default", None))
            if name not in parameters and value != default and not re.search(f"[\"']{re.escape(name)}[\"']", source):
                return f"golden.py does not read the attribute {name}"
            if name in call.defaults and type(value) is not type(default):
                return f"the test gives the attribute {name} as another kind than the proto's"
        return "the order is left open" if call.attrs.get("sorted", True) is False else ""


def _array(tensor: dict[str, Any], data: bytes) -> Array:
    if not re.fullmatch(r"bool|u?int(8|16|32|64)|b?float(16|32|64)|complex(64|128)", tensor["dtype"]):
        raise TypeError(f"its dtype is {tensor['dtype']}")
    if tensor["dtype"] == "bfloat16":
        import ml_dtypes  # noqa: F401 (it teaches NumPy the name)
    return np.frombuffer(data[tensor["offset"] :][: tensor["size"]], tensor["dtype"]).reshape(tensor["dims"])


def main(file: str, *calls: str) -> int:
    sys.dont_write_bytecode = True  # nothing is written into the folder
    sys.path.append(str(Path(file).parent))
    as_events = calls[0] == "--events"
    calls = calls[as_events:]
    descriptions = [json.loads(Path(call).read_text()) for call in calls]
    golden = Golden(Path(file), {call[0]["op"] for call in descriptions})
    for call in descriptions:
        verdict = golden.judge(call)
        print(f"\n{MARK}{json.dumps(asdict(verdict))}" if as_events else verdict.text or "golden.py agrees", flush=True)
    return int(verdict.event != "agrees")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
