"""The library's searches over data in pieces, as graphs. A pass puts a question to each chunk, and adds the answers."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from .. import _native
from .._inputs import inputs_of, is_wide, storable, unpack
from .._operands import on_host
from .._pieces import answer_of
from .._plans import options_for
from .._selection import for_bfloat16
from .._tensors import is_bfloat16
from .._types import Options
from .grids import Lazy, Place, derived, each_chunk, merged


class Search:
    """A search, with all that it has been told. That is how it goes to another process."""

    def __init__(self, kind: str, stored_type: str, options: Options, answers: tuple[_native.Answer, ...] = ()) -> None:
        self._start = kind, stored_type, options
        self._answers = answers
        self.native = _native.Search(kind, stored_type, options_for(options))
        for answer in answers:
            self.native = self.native.advanced(answer)

    def __reduce__(self) -> tuple[Any, ...]:
        return Search, (*self._start, self._answers)

    def question(self) -> _native.Question | None:
        return self.native.question()

    def advanced(self, answer: _native.Answer) -> Search:
        if self.question() is None:
            return self
        after = object.__new__(Search)
        after._start, after._answers, after.native = self._start, (*self._answers, answer), self.native.advanced(answer)
        return after


def _answer(chosen: Options, place: Place, a: Any, where: Any, question: _native.Question | None) -> Any:
    # The question has the selection, which 64-bit integers need before that too.
    return _native.Answer() if question is None else answer_of(inputs_of(a, where, chosen), question)


def _first_answer(chosen: Options, search: Search, place: Place, a: Any, where: Any) -> Any:
    return _answer(chosen, place, a, where, search.question())


def search_grid(kind: str, a: Lazy, where: Lazy | None, chosen: Options, options: Options) -> Lazy:
    """A grid of the ended search. A graph cannot grow as it runs, so it has all the passes that may be needed."""
    stored = "float64" if is_wide(a.dtype) else storable(on_host(unpack(np.empty(0, a.dtype))[0])).dtype.name
    search = Search(kind, stored, (for_bfloat16(chosen) if is_bfloat16(a) else chosen) + options)
    passes = search.native.most_passes()
    if passes is None:
        raise ValueError("a whole Dask array is read again for each iteration, so max_iterations must be 1 or more")
    grid = derived(search.advanced, merged(each_chunk(partial(_first_answer, chosen, search), [a, where])))
    for _ in range(passes - 1):
        answers = each_chunk(partial(_answer, chosen), [a, where], derived(Search.question, grid))
        grid = derived(Search.advanced, grid, merged(answers))
    return grid
