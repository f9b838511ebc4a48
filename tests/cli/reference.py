"""The statistics by their definitions, in exact arithmetic."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np

EMPTY = {
    "count": 0,
    "sum": 0,
    "abs_sum": 0,
    "sqr_sum": 0,
    "mean": "nan",
    "stddev": "nan",
    "min": "nan",
    "max": "nan",
    "min_at": [-1, -1],
    "max_at": [-1, -1],
    "nonzero": 0,
}


def noise(shape, dtype, seed=0):
    """Integers over the type's whole range, or floats of many magnitudes."""
    random = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return (random.normal(size=shape) * 2.0 ** random.integers(-10, 10, shape)).astype(dtype)
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def exact(values):
    """Python's integers or fractions."""
    return list(map(Fraction if values.dtype.kind == "f" else int, values.tolist()))


class Root:
    """Equals the doubles within 1 ulp of a square root, as the contract allows."""

    def __init__(self, square):
        square = Fraction(square)
        with localcontext() as context:
            context.prec = 60
            self.root = (Decimal(square.numerator) / square.denominator).sqrt()

    def __eq__(self, found):
        ulp = math.ulp(float(self.root)) if self.root else 0
        return isinstance(found, float) and abs(Decimal(found) - self.root) <= Decimal(ulp)

    def __repr__(self):
        return f"Root({self.root})"


def channel_statistics(frames, keep, ddof):
    """Of the finite values that `keep` selects from one channel; both are (frames, height, width)."""
    values = exact(frames[keep])
    if not values:
        return EMPTY
    _, y, x = np.nonzero(keep)
    count, total, squares = len(values), sum(values), sum(value * value for value in values)
    first_min, first_max = values.index(min(values)), values.index(max(values))
    printed = float if frames.dtype.kind == "f" else int
    return {
        "count": count,
        "sum": printed(total),
        "abs_sum": printed(sum(map(abs, values))),
        "sqr_sum": printed(squares),
        "mean": float(Fraction(total, count)),
        "stddev": Root((squares - Fraction(total * total, count)) / (count - ddof)) if count > ddof else "nan",
        "min": printed(values[first_min]),
        "max": printed(values[first_max]),
        "min_at": [int(x[first_min]), int(y[first_min])],
        "max_at": [int(x[first_max]), int(y[first_max])],
        "nonzero": sum(value != 0 for value in values),
    }


def total_statistics(frames, keep=True, ddof=0):
    """The `channels` of frames taken together. `keep` broadcasts against them."""
    frames = np.asarray(frames)
    keep = np.broadcast_to(keep, frames.shape)
    if frames.ndim == 3:
        frames, keep = frames[..., None], keep[..., None]
    return [channel_statistics(frames[..., c], keep[..., c], ddof) for c in range(frames.shape[-1])]


def statistics(image, keep=True, ddof=0):
    """The `channels` of one image, which is (height, width) or (height, width, channels)."""
    return total_statistics([image], keep, ddof)


def channels_of(records):
    return [record["channels"] for record in records]
