"""Keeps messages short, whatever they quote."""

_LONGEST = 200


def quote(value: object) -> str:
    text = str(value)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."
