"""References in exact fractions, and Hypothesis's strategies.

Each new type or option costs the device a kernel build, so only a full run draws from all of them.
"""

import math
import os
import subprocess
import sys
import textwrap
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

IS_FULL = os.environ.get("CLSTAT_TEST_FULL") == "1"
ALL_TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "f2", "f4", "f8"]

full_only = pytest.mark.skipif(not IS_FULL, reason="only with CLSTAT_TEST_FULL=1")


def some(few, rest):
    return [*few, *rest] if IS_FULL else list(few)


def types(*few):
    return ALL_TYPES if IS_FULL else list(few)


def rounded(fraction):
    try:
        return float(fraction)
    except OverflowError:
        return math.inf if fraction > 0 else -math.inf


def fractions_of(values):
    return [Fraction(value) for value in np.ravel(values).tolist()]


def exact_variance(values, ddof=0):
    numbers = fractions_of(values)
    mean = sum(numbers) / len(numbers)
    return sum((number - mean) ** 2 for number in numbers) / (len(numbers) - ddof)


def assert_is_root(root, square, tolerance):
    """Whether a float is within this absolute tolerance of an exact number's root."""
    assert max(Fraction(root) - Fraction(tolerance), 0) ** 2 <= square <= (Fraction(root) + Fraction(tolerance)) ** 2


@st.composite
def finite_arrays(draw, dtype, shapes, limit=None):
    dtype = np.dtype(dtype)
    bounds = {"min_value": -limit, "max_value": limit} if limit and dtype.kind == "f" and dtype.itemsize > 2 else {}
    elements = hnp.from_dtype(dtype, allow_nan=False, allow_infinity=False, **bounds)
    return draw(hnp.arrays(dtype, shapes, elements=elements))


@st.composite
def layouts_of(draw, array):
    """The same values, in another order in memory, with gaps, backwards, in the other byte order or read-only."""
    order = draw(st.permutations(range(array.ndim)))
    steps = [draw(st.sampled_from([1, 1, 2, -1])) for _ in range(array.ndim)]
    dtype = array.dtype.newbyteorder(draw(st.sampled_from("<>")))
    memory = np.zeros([array.shape[axis] * abs(steps[axis]) for axis in order], dtype)
    view = memory.transpose(np.argsort(order))[(*(slice(None, None, step) for step in steps), ...)]
    view[...] = array
    view.flags.writeable = draw(st.booleans())
    return view


@st.composite
def masks_for(draw, shape):
    """One that broadcasts to the shape."""
    own = [draw(st.sampled_from([size, size, 1])) for size in shape[draw(st.integers(0, len(shape))) :]]
    return draw(hnp.arrays(bool, tuple(own)))


@st.composite
def chunkings(draw, shape):
    def cuts(size):
        return tuple(np.diff([0, *sorted(draw(st.lists(st.integers(0, size), max_size=2))), size]).tolist())

    return tuple(map(cuts, shape))


def lines_of(array, axes):
    """[lines, values], both in C order."""
    axes = sorted(axis % array.ndim for axis in axes)
    moved = np.moveaxis(array, axes, range(array.ndim - len(axes), array.ndim))
    length = math.prod(array.shape[axis] for axis in axes)
    return moved.reshape(math.prod(moved.shape[: array.ndim - len(axes)]), length)


def clipped(values, sigma=3, iterations=5, center=np.mean, spread=np.std):
    """Which finite values cumulative sigma clipping keeps."""
    values = np.asarray(values, float)
    kept = np.isfinite(values)
    for _ in range(iterations):
        middle, unit = center(values[kept]), spread(values[kept])
        kept &= (values >= middle - sigma * unit) & (values <= middle + sigma * unit)
    return kept


def assert_same(ours, theirs, rtol=0):
    """Of arrays, or tuples of them, on the host or not: their values, types and shapes."""
    for a, b in zip(*(r if isinstance(r, tuple) else (r,) for r in (ours, theirs)), strict=True):
        if a is None or b is None:
            assert a is b
        else:
            np.testing.assert_allclose(np.asarray(a), np.asarray(b), rtol, strict=True)


def python(source, **environment):
    """Starts another interpreter."""
    return subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(source)],
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def output_of(process):
    try:
        output = process.communicate(timeout=300)[0]
    finally:
        process.kill()
    assert process.returncode == 0, output
    return output
