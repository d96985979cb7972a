"""What is timed: for each op, a description of its input, and the arrays made from that."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

import ml_dtypes
import numpy as np

from .layout import DENSE, Array, Layout, Shape

Reduction: TypeAlias = Literal["none", "add", "mul", "min", "max", "mean"]

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
HALVES = ("float16", "bfloat16")


def _values(rng: np.random.Generator, shape: Shape, dtype: str, factors: bool = False) -> Array:
    """`factors` keeps long products away from 0 and infinity. A prime-sized block is repeated, to save time."""
    count = min(math.prod(shape), 1_000_003)
    kind = np.dtype(dtype).kind
    block: Array
    if kind == "b":
        block = rng.integers(0, 2, count)
    elif kind in "iu":
        block = rng.integers(-1000, 1000, count) | factors
    else:
        block = rng.standard_normal(count) + (1j * rng.standard_normal(count) if kind == "c" else 0)
        block = np.exp(block / 500) if factors else block
    return np.resize(block.astype(dtype), shape)


def _skewed(rng: np.random.Generator, limit: int, shape: Shape) -> Array:
    """Zipf's law, with the popular values spread over [0, limit)."""
    ranks = np.exp(rng.random(shape, np.float32) * math.log(limit + 1)).astype(np.int64) - 1
    return ranks * 1_000_000_007 % limit


def _along(shape: Shape, axis: int, length: int) -> Shape:
    return tuple(length if i == axis % len(shape) else dim for i, dim in enumerate(shape))


def _bytes(shape: Shape, dtype: str) -> int:
    return math.prod(shape) * np.dtype(dtype).itemsize


@dataclass(frozen=True)
class Scatter:
    op: ClassVar[str] = "scatter"
    shape: Shape
    index_shape: Shape
    axis: int
    pattern: str
    reduction: Reduction = "none"
    dtype: str = "float32"
    index_dtype: str = "int64"
    layout: Layout = DENSE
    index_layout: Layout = DENSE
    updates_layout: Layout = DENSE
    in_place: bool = False

    def __str__(self) -> str:
        updates = "" if self.updates_layout == DENSE else f"updates {self.updates_layout.describe(self.index_shape)}, "
        return (
            f"{self.dtype} {self.layout.describe(self.shape)}, "
            f"{self.index_dtype} {self.index_layout.describe(self.index_shape)} {self.pattern}, {updates}"
            f"axis {self.axis}, {self.reduction}{', in place' if self.in_place else ''}"
        )

    def footprint(self) -> tuple[int, int]:
        """The elements of the largest tensor, and the bytes of all of them."""
        updates = _bytes(self.index_shape, self.dtype) + _bytes(self.index_shape, self.index_dtype)
        return max(math.prod(self.shape), math.prod(self.index_shape)), 2 * _bytes(self.shape, self.dtype) + updates

    def inputs(self, rng: np.random.Generator) -> list[Array]:
        data = _values(rng, self.layout.stored_shape(self.shape), self.dtype)
        stored = self.index_layout.stored_shape(self.index_shape)
        indices = np.broadcast_to(self._indices(rng, stored), stored).astype(self.index_dtype, order="C")
        return [
            self.layout.view(data, self.shape),
            self.index_layout.view(indices, self.index_shape),
            self.updates_layout.view(self._updates(rng), self.index_shape),
        ]

    def _updates(self, rng: np.random.Generator) -> Array:
        stored = self.updates_layout.stored_shape(self.index_shape)
        if math.prod(stored) == 1:
            return np.ones(stored, self.dtype)  # as in a count or a mask
        return _values(rng, stored, self.dtype, factors=self.reduction == "mul")

    def _indices(self, rng: np.random.Generator, shape: Shape) -> Array:
        axis = self.axis % len(shape)
        limit, length = self.shape[axis], shape[axis]
        lane = _along((1,) * len(shape), axis, length)
        match self.pattern:
            case "uniform":
                return rng.integers(0, limit, shape)
            case "negative":
                return rng.integers(-limit, limit, shape)
            case "sorted":
                return np.sort(rng.integers(0, limit, shape), axis)
            case "skewed":
                return _skewed(rng, limit, shape)
            case "distinct":
                chosen = rng.choice(limit, length, replace=False).reshape(lane)
                return rng.permuted(np.broadcast_to(chosen, shape), axis=axis)
            case "windows":
                return np.arange(length).reshape(lane) * (limit // length) + rng.integers(0, limit // length, shape)
            case "row-constant" | "sorted-row-constant":
                rows = rng.integers(0, limit, shape[: axis + 1] + lane[axis + 1 :])
                return rows if self.pattern == "row-constant" else np.sort(rows, axis)
        raise ValueError(f"unknown pattern {self.pattern}")


@dataclass(frozen=True)
class Repeat:
    op: ClassVar[str] = "repeat"
    shape: Shape
    axis: int
    count: int
    pattern: str = "same"  # or a count for each slice: "uniform" in [0, count], "skewed", or "equal"
    dtype: str = "float32"
    index_dtype: str = "int64"
    layout: Layout = DENSE

    def __str__(self) -> str:
        counts = self.count if self.pattern == "same" else f"{self.index_dtype} {self.pattern} counts to {self.count}"
        return f"{self.dtype} {self.layout.describe(self.shape)} by {counts}, axis {self.axis}"

    @staticmethod
    def mean_count(count: int, pattern: str) -> float:
        return {"uniform": count / 2, "skewed": (count + 1) / math.log(count + 2) - 1}.get(pattern, count)

    def footprint(self) -> tuple[int, int]:
        growth = self.mean_count(self.count, self.pattern)
        counts = _bytes((1 if self.pattern == "same" else self.shape[self.axis],), self.index_dtype)
        return int(math.prod(self.shape) * max(growth, 1)), int(_bytes(self.shape, self.dtype) * (1 + growth)) + counts

    def inputs(self, rng: np.random.Generator) -> list[Array]:
        slices = self.shape[self.axis]
        counts = np.full(() if self.pattern == "same" else slices, self.count)
        if self.pattern in ("uniform", "skewed"):
            # Evenly spread, so that even a few slices give a result of about the planned size.
            quantiles = (rng.permutation(slices) + 0.5) / slices
            counts = quantiles * (self.count + 1) if self.pattern == "uniform" else (self.count + 2) ** quantiles - 1
        x = _values(rng, self.layout.stored_shape(self.shape), self.dtype)
        return [self.layout.view(x, self.shape), counts.astype(self.index_dtype)]


@dataclass(frozen=True)
class Reshape:
    op: ClassVar[str] = "reshape"
    rows: int
    shape: Shape
    new_shape: Shape
    pattern: str = "uniform"
    dtype: str = "int64"
    layout: Layout = DENSE  # of the rows; not expanded

    def __str__(self) -> str:
        held = "" if self.layout == DENSE else f" as {self.layout.describe((self.rows, len(self.shape)))}"
        return f"{self.rows} {self.pattern} {self.dtype} rows{held}, {list(self.shape)} to {list(self.new_shape)}"

    def footprint(self) -> tuple[int, int]:
        ranks = len(self.shape), len(self.new_shape)
        return self.rows * max(ranks), _bytes((self.rows, sum(ranks)), self.dtype)

    def inputs(self, rng: np.random.Generator) -> list[Array]:
        flat = rng.integers(0, math.prod(self.shape), self.rows)
        if self.pattern == "sorted":
            flat.sort()
        indices = np.ascontiguousarray(np.stack(np.unravel_index(flat, self.shape), axis=1), self.dtype)
        shapes = (np.array(shape, self.dtype) for shape in (self.shape, self.new_shape))
        return [self.layout.view(indices, indices.shape), *shapes]

    def resolved_shape(self) -> Shape:
        return tuple(math.prod(self.shape) // -math.prod(self.new_shape) if d == -1 else d for d in self.new_shape)


@dataclass(frozen=True)
class Invert:
    op: ClassVar[str] = "invert"
    length: int
    dtype: str = "int64"
    pattern: str = "random"
    layout: Layout = DENSE  # not expanded

    def __str__(self) -> str:
        return f"{self.dtype} {self.layout.describe((self.length,))} {self.pattern}"

    def footprint(self) -> tuple[int, int]:
        return self.length, 2 * _bytes((self.length,), self.dtype)

    def inputs(self, rng: np.random.Generator) -> list[Array]:
        x = np.arange(self.length, dtype=self.dtype)
        rows = x[: self.length // 1024 * 1024].reshape(-1, 1024)
        match self.pattern:
            case "random":
                rng.shuffle(x)
            case "reversed":
                x = x[::-1].copy()
            case "local":
                rng.permuted(rows, axis=1, out=rows)
            case "blocks":
                rng.shuffle(rows)
            case "transposed":
                x[: rows.size] = rows.T.flatten()
        return [self.layout.view(x, x.shape)]


@dataclass(frozen=True)
class Linspace:
    op: ClassVar[str] = "linspace"
    length: int
    dtype: str = "float32"
    start: float = -3
    stop: float = 7

    def __str__(self) -> str:
        return f"{self.dtype} [{self.length}] from {self.start} to {self.stop}"

    def footprint(self) -> tuple[int, int]:
        return self.length, _bytes((self.length,), self.dtype)

    def inputs(self, rng: np.random.Generator) -> list[Array]:
        return [np.array(self.start, self.dtype), np.array(self.stop, self.dtype), np.array(self.length)]


Case: TypeAlias = Scatter | Repeat | Reshape | Invert | Linspace
OPS = (Scatter.op, Repeat.op, Reshape.op, Invert.op, Linspace.op)


def is_in_place(case: Case) -> bool:
    return isinstance(case, Scatter) and case.in_place


def on_views(case: Case) -> bool:
    """Such a case runs as a PyTorch program would call it: on tensors, for a fresh result unless it is in place."""
    return is_in_place(case) or any(isinstance(field, Layout) and field != DENSE for field in vars(case).values())
