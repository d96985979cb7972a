"""Errors, and messages that stay short whatever they quote."""

from typing import NoReturn

_LONGEST = 500


class BuildError(RuntimeError):
    """An op folder could not be built."""

    __module__ = "aicpu"


def quote(value: object) -> str:
    text = str(value)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."


def quote_number(number: object) -> str:
    # Python refuses to print a very long int.
    if isinstance(number, int) and abs(number) >= 10 ** (_LONGEST - 1):
        return f"an integer of {number.bit_length()} bits"
    return quote(repr(number))


def refuse_type(value: object, name: str, wanted: str) -> NoReturn:
    raise TypeError(f"{name} must be {wanted}, not {quote(type(value).__name__)}") from None


def refuse_slices(given: list[int], wanted: list[int]) -> NoReturn:
    raise ValueError(
        f"ScatterElements: updates has shape {given}, but the index picks whole slices, "
        f"so updates must be one number or have shape {wanted}"
    )


def refuse_axis(axis: int, rank: int) -> NoReturn:
    fault = f"is outside [{-rank}, {rank - 1}], the axes of x" if rank else "is given, but x has rank 0 and so no axes"
    raise ValueError(f"RepeatInterleave: axis = {axis} {fault}")
