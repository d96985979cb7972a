"""Runs any registered op by name."""

import math
from dataclasses import dataclass
from itertools import repeat
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from . import _attrs, _convert, _dlpack, _inputs, _load, _native
from ._convert import Array, Input
from ._schema import Port, Schema, op_schema

_COUNT_ATTRS = ("num", "num_split")  # CANN's names for the size of a dynamic output
_MOST_OUTPUTS = 2**16

_Outputs: TypeAlias = list[tuple[str, Array | None]]  # by name; None is for one to allocate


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
    given = {f"out[{i}]": item for i, item in enumerate(out)} if isinstance(out, list | tuple) else {"out": out}
    outputs = [(label, None if item is None else _convert.as_output(item, label)) for label, item in given.items()]
    call = _Call(name, inputs, attrs, None if out is None else outputs)
    outs = repeat(None) if out is None else given.values()
    results = [_result(item, *pair) for item, pair in zip(outs, call.run_in_either_width(), strict=False)]
    return results[0] if len(results) == 1 else tuple(results)


def infer_op(
    name: str, /, *inputs: Input | None, output_count: SupportsIndex | None = None, **attrs: Any
) -> list[TensorSpec]:
    """Return the dtype and shape of each output that `run_op` would give. `output_count` is for a dynamic output.

    >>> infer_op("RepeatInterleave", [1.5, 2.5], [3, 4])
    [TensorSpec(dtype=dtype('float64'), shape=(7,))]
    """
    count = None if output_count is None else _convert.as_integer(output_count, "output_count")
    return _Call(name, inputs, attrs, None).infer(count, "Give output_count=.")


class _Call:
    def __init__(self, op: str, inputs: tuple[Any, ...], attrs: dict[str, Any], outputs: _Outputs | None) -> None:
        self.op = op
        self.schema: Schema | None = None
        try:
            self.schema = op_schema(op)
        except ValueError:
            if op not in op_names():
                raise
        self.built_in = op in _load.built_in_ops
        self.given = _inputs.flattened(self.schema.inputs if self.schema else (), inputs)
        self.outputs = outputs
        if self.schema and outputs is not None:
            self._require_ports(self.schema.outputs, "output", "out", len(outputs))
        self.inputs = _inputs.bind(self.schema, self.given, self.built_in, outputs[0][1] if outputs else None)
        if self.schema and not self.built_in:
            self._require_ports(self.schema.inputs, "input", "the call", len(self.inputs))
        if self.schema and attrs.get("N") is None and any(attr.name == "N" for attr in self.schema.attrs):
            dynamic = next((port.name for port in self.schema.inputs if port.arity == "dynamic"), None)
            attrs = attrs | {"N": sum(name == dynamic for name, _ in self.inputs)} if dynamic else attrs
        self.attrs = _attrs.bind(op, self.schema, attrs)

    def infer(self, count: int | None, advice: str = "", largest: bool = False) -> list[TensorSpec]:
        if count is None and self.schema and any(port.arity == "dynamic" for port in self.schema.outputs):
            counts = [value for name, value in self.attrs if name in _COUNT_ATTRS and isinstance(value, int)]
            if not counts:
                raise ValueError(f"{self.op}: the number of its outputs is not fixed. {advice}")
            count = counts[0] + len(self.schema.outputs) - 1
        if count is not None and not 0 <= count <= _MOST_OUTPUTS:
            raise ValueError(f"{self.op}: it cannot have {count} outputs; the most is {_MOST_OUTPUTS}")
        defaults = {attr.name: attr.default for attr in self.schema.attrs} if self.schema else {}
        dst_type = (defaults | dict(self.attrs)).get("dst_type")
        open_dtype = _native.numpy_dtype(dst_type) if isinstance(dst_type, int) else None
        return [
            TensorSpec(
                open_dtype if dtype is None else dtype,
                None if dims == [-2] else tuple(dim if dim >= 0 else None for dim in dims),
            )
            for dtype, dims in _native.infer(self.op, self.built_in, self.inputs, count or 0, self.attrs, largest)
        ]

    def run_in_either_width(self) -> list[tuple[Array, list[int]]]:
        """As `run`. Many kernels take only int32 where their proto lists int64 too, so Python ints get that next."""
        errors = []
        tried: list[list[np.dtype[Any]]] = []
        for int32_from in (None, 1, 0):  # the first input goes last, as it is the likeliest to be data
            if int32_from is not None:
                self.inputs = _inputs.bind(self.schema, self.given, False, None, int32_from)
            dtypes = [array.dtype for _, array in self.inputs]
            if dtypes in tried:
                continue
            tried.append(dtypes)
            try:
                return self.run()
            except ValueError as error:
                if self.built_in:
                    raise
                errors.append(str(error))
        first, last = errors[0], errors[-1]
        raise ValueError(first if first == last else f"{first[:450]}; and with Python's ints as int32, {last[:450]}")

    def run(self) -> list[tuple[Array, list[int]]]:
        """Returns each output, with the dims that the kernel gave it."""
        if self.built_in:
            unallocated = [(port.name, None) for port in op_schema(self.op).outputs]
            return _native.run(self.op, True, self.inputs, self.outputs or unallocated, self.attrs, self.given)
        outputs = self._sized_outputs()
        # An op with no output is there to write to some of its inputs, and nothing says which.
        targets = outputs or self.inputs
        for (name, _), value in zip(self.inputs, self.given, strict=True):
            if not outputs and _dlpack.is_pytorch_tensor(value):
                _dlpack.share(value, name, to_write=True)  # tells autograd, or refuses a tensor that was copied
        staged = [(name, _writable_form(array, is_output=bool(outputs))) for name, array in targets]
        read, written = (self.inputs, staged) if outputs else (staged, [])
        ran = _native.run(self.op, False, read, written, self.attrs, self.given)
        for (name, array), (_, copy) in zip(targets, staged, strict=True):
            if copy is not array and copy.tobytes() != array.astype(copy.dtype).tobytes():
                if not array.flags.writeable:
                    raise ValueError(f"{name} cannot be written in place: it is read-only")
                array[...] = copy
        return [(array, dims) for (_, array), (_, dims) in zip(outputs, ran, strict=True)]

    def _require_ports(self, ports: tuple[Port, ...], role: str, giver: str, count: int) -> None:
        """A kernel may follow the null pointer that it gets for a missing tensor."""
        least = sum(port.arity == "one" for port in ports)
        if count < least:
            wanted = f"{least} {role}{'s' * (least > 1)}{' at least' * (least < len(ports))}"
            raise ValueError(f"{self.op}: the op has {wanted}, but {giver} has {count}")

    def _sized_outputs(self) -> list[tuple[str, Array]]:
        if self.outputs is None:
            has_none = self.schema and not self.schema.outputs
            specs = [] if has_none else self._bounded(self.infer(None, "Give out= a None or an array for each."))
            return [self._fit(f"output {i}", None, spec) for i, spec in enumerate(specs)]
        try:
            specs = self.infer(len(self.outputs))
        except ValueError:
            if any(array is None for _, array in self.outputs):
                raise
            # A rule describes the op on the accelerator, so a call that it refuses is still the kernel's to judge.
            specs = [TensorSpec(None, None)] * len(self.outputs)
        if len(specs) != len(self.outputs):
            raise ValueError(f"{self.op}: the op has {len(specs)} outputs, but out has {len(self.outputs)}")
        bounded = self._bounded(specs) if any(array is None for _, array in self.outputs) else specs
        return [
            self._fit(name, array, bounded[i] if array is None else specs[i])
            for i, (name, array) in enumerate(self.outputs)
        ]

    def _bounded(self, specs: list[TensorSpec]) -> list[TensorSpec]:
        """Replaces each unknown shape by its upper bound, where the op has a rule for that."""
        if all(map(_has_shape, specs)):
            return specs
        bounds = self.infer(len(specs), largest=True)
        return [spec if _has_shape(spec) else bound for spec, bound in zip(specs, bounds, strict=True)]

    def _fit(self, name: str, array: Array | None, spec: TensorSpec) -> tuple[str, Array]:
        """Allocates an output, or checks that it has room, as few kernels do before they write."""
        shape = [dim or 0 for dim in spec.shape or ()] if _has_shape(spec) else None
        if array is None:
            if shape is None or spec.dtype is None:
                unknown = "dtype" if shape is not None else f"shape {spec.shape}" if spec.shape else "rank"
                raise ValueError(f"{self.op}: inference leaves the {unknown} of {name} unknown. Give out= an array.")
            return name, np.zeros(shape, spec.dtype)  # a kernel may leave cells alone, such as padding
        dtype = spec.dtype or array.dtype
        if shape is not None and array.nbytes < math.prod(shape) * dtype.itemsize:
            found = f"{array.dtype} {list(array.shape)}"
            raise ValueError(f"{self.op}: {name} is {found}, but the output must be {dtype} {shape}")
        return name, array


def _has_shape(spec: TensorSpec) -> bool:
    return spec.shape is not None and None not in spec.shape


def _writable_form(array: Array, is_output: bool) -> Array:
    """The array, if the extension can write it in place or is to refuse it, and otherwise a copy."""
    steps_by_elements = not any(stride % (array.itemsize or 1) for stride in array.strides)
    if (array.flags.behaved and array.dtype.isnative and steps_by_elements) or (
        is_output and not array.flags.writeable
    ):
        return array
    return np.array(array, array.dtype.newbyteorder("="), order="C")


def _result(out: Any, array: Array, dims: list[int]) -> Any:
    """A kernel whose result has a size that depends on values fills the start of its output, and sets the dims."""
    size = math.prod(dims)
    if tuple(dims) == array.shape or min(dims, default=0) < 0 or size > array.size:
        return array if out is None else out
    start = array.reshape(-1)[:size].reshape(dims)
    return start if out is None or isinstance(out, np.ndarray) else start.copy()  # a resize would free a tensor's view
