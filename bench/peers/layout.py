"""How a tensor lies in memory. In a table it is `dense`, or parts joined by a plus: `order:1,0+within:64,512`."""

import dataclasses
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]


def integers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))


@dataclass(frozen=True)
class Layout:
    """A view of a dense parent. Dims are numbered as the view has them, and an empty part changes nothing."""

    expand: tuple[int, ...] = ()  # the dims of stride 0
    step: tuple[int, ...] = ()  # for each dim; positive, as PyTorch has no other
    within: Shape = ()  # the parent's dims, of which the view takes the start
    order: tuple[int, ...] = ()  # the dims in memory, outermost first

    @staticmethod
    def parse(text: str) -> "Layout":
        parts = [] if text == "dense" else [part.split(":") for part in text.split("+")]
        return Layout(**{name: integers(values) for name, values in parts})

    def describe(self, shape: Shape) -> str:
        parts = [f"{name} {list(values)}" for name, values in dataclasses.asdict(self).items() if values]
        return str(list(shape)) + (f" ({', '.join(parts)})" if parts else "")

    def stored_shape(self, shape: Shape) -> Shape:
        return tuple(1 if i in self.expand else dim for i, dim in enumerate(shape))

    def view(self, values: Array, shape: Shape) -> Array:
        """Lays out `values`, which are dense and have the stored shape."""
        if self == DENSE:
            return values
        steps, order = self.step or (1,) * len(shape), self.order or range(len(shape))
        spans = [dim * step for dim, step in zip(values.shape, steps, strict=True)]
        parent = np.empty([(self.within or spans)[i] for i in order], values.dtype)
        parent.fill(0)  # np.zeros would leave pages unmapped
        held = parent.transpose(np.argsort(order))[tuple(map(slice, [0] * len(shape), spans, steps))]
        held[...] = values
        strides = [0 if i in self.expand else stride for i, stride in enumerate(held.strides)]
        return np.lib.stride_tricks.as_strided(held, shape, strides)


DENSE = Layout()


def unexpanded(array: Array) -> Array:
    """The view with each dim of stride 0 cut to one element."""
    return array[(*(slice(None if stride else 1) for stride in array.strides), ...)]
