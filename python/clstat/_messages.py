"""How error messages quote what they were given."""

from __future__ import annotations

import reprlib
from typing import Any

_LONGEST = 100


class _Brief(reprlib.Repr):
    def repr1(self, x: Any, level: int) -> str:
        shape = getattr(x, "shape", None)
        if isinstance(shape, tuple) and (len(shape) > 1 or (len(shape) == 1 and shape[0] > self.maxlist)):
            return f"an array of the shape {shape}"
        return super().repr1(x, level)


_brief = _Brief()
_brief.maxlevel, _brief.maxstring, _brief.maxother = 2, _LONGEST, _LONGEST


def brief(value: Any) -> str:
    """Like repr(), but short and quick even for a whole image."""
    text = _brief.repr(value)
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."
