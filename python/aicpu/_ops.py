"""Runs any registered op by name."""

import math
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np

from . import _attrs, _convert, _dtypes, _inputs, _layout, _load, _native, _staging
from ._convert import Array, Input
from ._schema import Port, Schema, op_schema

_COUNT_ATTRS = ("num", "num_split")  # CANN's names for the size of a dynamic output
_MOST_OUTPUTS = 2**16


@dataclass(frozen=True)
class TensorSpec:
    """What to allocate for an output. None is a dtype, a rank or a dim that inference leaves unknown."""

    dtype: np.dtype[Any] | None
    shape: tuple[int | None, ...] | None


def op_names() -> list[str]:
    """Return the name of every op that can run, sorted.

    >>> "LinSpace" in op_names()
    True
    """
    return _native.op_names()


def run_op(name: str, /, *inputs: Input | None, out: Any = None, **attrs: Any) -> Any:
    """Run a built-in or loaded op. One output is returned as an array, and any other number as a tuple.

    `out` is an array or tensor, or a sequence with one for each output. Inference sizes those that are None.

    >>> run_op("RepeatInterleave", [[1, 2], [3, 4]], 2, axis=0).tolist()
    [[1, 2], [1, 2], [3, 4], [3, 4]]
    """
    call = _Call(name, inputs, attrs)
    outputs = call.outputs(out)
    if call.built_in:
        _native.run(name, call.inputs, outputs, call.attrs)
        results = [array for _, array in outputs]
    else:
        results = _staging.run(name, call.schema, call.inputs, outputs, call.attrs)
    return results[0] if len(results) == 1 else tuple(results)


def infer_op(
    name: str, /, *inputs: Input | None, output_count: SupportsIndex | None = None, **attrs: Any
) -> list[TensorSpec]:
    """Return the dtype and shape of each output that `run_op` would give. `output_count` is for a dynamic output.

    >>> infer_op("RepeatInterleave", [1.5, 2.5], [3, 4])
    [TensorSpec(dtype=dtype('float64'), shape=(7,))]
    """
    count = None if output_count is None else _convert.as_integer(output_count, "output_count")
    return _Call(name, inputs, attrs).infer(count, "Give output_count=.")


class _Call:
    def __init__(self, op: str, inputs: tuple[Any, ...], attrs: dict[str, Any]) -> None:
        self.op = op
        self.schema: Schema | None = None
        try:
            self.schema = op_schema(op)
        except ValueError:
            if op not in op_names():
                raise
        self.built_in = op in _load.built_in_ops
        self.inputs = _inputs.bind(self.schema, inputs, self.built_in)
        if self.schema and not self.built_in:
            self._require_ports(self.schema.inputs, "input", "the call", len(self.inputs))
        self.attrs = _attrs.bind(op, self.schema, attrs)

    def infer(self, count: int | None, advice: str) -> list[TensorSpec]:
        if count is None and self.schema and any(port.arity == "dynamic" for port in self.schema.outputs):
            counts = [value for name, _, value in self.attrs if name in _COUNT_ATTRS and isinstance(value, int)]
            if not counts:
                raise ValueError(f"{self.op}: the number of its outputs is not fixed. {advice}")
            count = counts[0] + len(self.schema.outputs) - 1
        if count is not None and not 0 <= count <= _MOST_OUTPUTS:
            raise ValueError(f"{self.op}: it cannot have {count} outputs; the most is {_MOST_OUTPUTS}")
        return [
            TensorSpec(
                _dtypes.to_numpy(_dtypes.NAMES.get(dtype, "")),
                None if dims == [-2] else tuple(dim if dim >= 0 else None for dim in dims),
            )
            for dtype, dims in _native.infer(self.op, self.inputs, count or 0, self.attrs)
        ]

    def outputs(self, out: Any) -> list[tuple[str, Array]]:
        if out is None:
            if self.schema and not self.schema.outputs:
                return []
            return [(f"output {i}", self._allocate(i, spec)) for i, spec in enumerate(self._infer_to_allocate(None))]

        named = [(f"out[{i}]", item) for i, item in enumerate(out)] if isinstance(out, list | tuple) else [("out", out)]
        if self.schema:
            self._require_ports(self.schema.outputs, "output", "out", len(named))
        given = {i: _native.as_output(item, name) for i, (name, item) in enumerate(named) if item is not None}
        if not self.built_in:
            _staging.require_writable(self.op, [(named[i][0], array) for i, array in given.items()])
        specs = self._infer_to_allocate(len(named)) if len(given) < len(named) else self._infer_to_check(len(named))
        if specs and len(specs) != len(named):
            raise ValueError(f"{self.op}: the op has {len(specs)} outputs, but out has {len(named)}")
        for i, spec in enumerate(specs):
            if i in given and not self.built_in:
                self._require_room(named[i][0], given[i], spec)
        return [(name, given[i] if i in given else self._allocate(i, specs[i])) for i, (name, _) in enumerate(named)]

    def _require_ports(self, ports: tuple[Port, ...], role: str, giver: str, count: int) -> None:
        """A kernel may follow the null pointer that it gets for a missing tensor."""
        least = sum(port.arity == "one" for port in ports)
        if count < least:
            wanted = f"{least} {role}{'s' * (least > 1)}{' at least' * (least < len(ports))}"
            raise ValueError(f"{self.op}: the op has {wanted}, but {giver} has {count}")

    def _infer_to_allocate(self, count: int | None) -> list[TensorSpec]:
        try:
            return self.infer(count, "Give out= a None or an array for each.")
        except ValueError as error:
            if "no shape rule" not in str(error) and "no proto" not in str(error):
                raise
            raise ValueError(f"{error}. Or give out= an array for each output.") from None

    def _infer_to_check(self, count: int) -> list[TensorSpec]:
        """A rule describes the op on the accelerator, so a call that it refuses is still the kernel's to judge."""
        try:
            return [] if self.built_in else self.infer(count, "")
        except ValueError:
            return []

    def _require_room(self, name: str, array: Array, spec: TensorSpec) -> None:
        """Few kernels check that before they write."""
        shape = _known_shape(spec)
        if shape is not None and array.nbytes < math.prod(shape) * (spec.dtype or array.dtype).itemsize:
            wanted = f"{spec.dtype or array.dtype} {list(shape)}"
            raise ValueError(f"{self.op}: {name} is {array.dtype} {list(array.shape)}, but the output must be {wanted}")

    def _allocate(self, i: int, spec: TensorSpec) -> Array:
        shape = _known_shape(spec)
        if shape is None or spec.dtype is None:
            unknown = f"shape {spec.shape}" if spec.shape and shape is None else "rank" if shape is None else "dtype"
            raise ValueError(f"{self.op}: inference leaves the {unknown} of output {i} unknown. Give out= an array.")
        # A loaded kernel may leave cells alone, such as padding.
        return np.empty(shape, spec.dtype) if self.built_in else _layout.aligned_zeros(shape, spec.dtype)


def _known_shape(spec: TensorSpec) -> tuple[int, ...] | None:
    return None if spec.shape is None or None in spec.shape else tuple(dim or 0 for dim in spec.shape)
