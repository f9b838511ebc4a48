"""`clstat compare`."""

import csv
import math
from fractions import Fraction

import numpy as np
import pytest
from command import full_only, save
from reference import Root, exact, noise

KEYS = ["count", "inf", "l1", "l2", "relative_inf", "relative_l1", "relative_l2", "psnr", "covariance", "correlation"]


def norms(a, b, peak, keep=True):
    keep = np.broadcast_to(keep, a.shape)
    reference = [abs(value) for value in exact(b[keep])]
    errors = [abs(x - y) for x, y in zip(exact(a[keep]), exact(b[keep]))]
    squares = sum(error * error for error in errors)
    printed = float if a.dtype.kind == "f" else int

    def quotient(value):
        # Two norms, each within 1 ulp, and their division.
        return pytest.approx(float(value), rel=5 * 2.0**-53, abs=0)

    def comoment(xs, ys):
        return Fraction(len(xs) * sum(x * y for x, y in zip(xs, ys)) - sum(xs) * sum(ys), len(xs) ** 2)

    xs, ys = exact(a[keep]), exact(b[keep])
    joint, spreads = comoment(xs, ys), comoment(xs, xs) * comoment(ys, ys)
    return {
        "count": len(errors),
        "inf": printed(max(errors)),
        "l1": printed(sum(errors)),
        "l2": Root(squares),
        "relative_inf": quotient(Fraction(max(errors), max(reference))),
        "relative_l1": quotient(Fraction(sum(errors), sum(reference))),
        "relative_l2": quotient(Root(Fraction(squares, sum(value * value for value in reference))).root),
        "psnr": pytest.approx(10 * math.log10(Fraction(peak) ** 2 * len(errors) / squares), rel=0, abs=1e-12),
        "covariance": float(joint),
        "correlation": quotient(math.copysign(Root(joint**2 / spreads).root, joint)) if spreads else "nan",
    }


def pair(shape, dtype):
    return noise(shape, dtype, seed=1), noise(shape, dtype, seed=2)


def compare(clstat, a, b, *options):
    return clstat.json("compare", save("a.npy", a), save("b.npy", b), *options)


@pytest.mark.parametrize(
    ("shape", "dtype", "peak"),
    [((7, 19), "uint8", 255), ((7, 19, 3), "uint8", 255), ((7, 19), "int32", 2**32 - 1), ((7, 19), "float32", 1)],
)
def test_norms(clstat, shape, dtype, peak):
    a, b = pair(shape, dtype)
    (record,) = compare(clstat, a, b)
    assert list(record) == KEYS
    assert record == norms(a, b, peak)


def test_peak(clstat):
    a, b = pair((7, 19), "uint8")
    assert compare(clstat, a, b, "--peak", "4095") == [norms(a, b, 4095)]


def test_equal_images(clstat):
    a = np.zeros((3, 5), "uint8")
    assert compare(clstat, a, a) == [dict(zip(KEYS, [15, 0, 0, 0, 0, 0, 0, "inf", 0, "nan"]))]


def test_reference_of_zeros(clstat):
    (record,) = compare(clstat, np.uint8([1, 2]), np.uint8([0, 0]))
    assert [record[key] for key in KEYS[4:7]] == ["inf"] * 3


@full_only
def test_l1_beyond_a_double_prints_in_full(clstat):
    a = np.full((1449, 1449), 2**31 - 1, "int32")
    (record,) = compare(clstat, a, -a - 1)
    assert record["l1"] == a.size * (2**32 - 1) != float(record["l1"])


def test_frames_masks_and_region(clstat):
    a, b = pair((5, 7, 19), "uint8")
    mask, bad = noise(a.shape, "uint8", seed=3) > 50, noise(a.shape[1:], "uint8", seed=4) > 200
    inside = np.zeros_like(bad)
    inside[2:6, 1:12] = True
    masks = ["--mask", save("m.npy", mask), "--exclude", save("x.npy", bad)]
    records = compare(clstat, a, b, *masks, "--roi", "1,2,11,4", "--frames", "1::3")
    assert records == [norms(a[i], b[i], 255, mask[i] & ~bad & inside) for i in [1, 4]]


def test_nothing_selected(clstat):
    a, b = pair((7, 19), "uint8")
    records = compare(clstat, a, b, "--mask", save("m.npy", np.zeros_like(a)))
    assert records == [dict(zip(KEYS, [0, 0, 0, 0, 0, 0, 0, "nan", "nan", "nan"]))]


def test_valid_range_counts_changed_values(clstat):
    a, b = pair((7, 19), "uint8")
    assert compare(clstat, a, b, "--valid", "100,inf") == [norms(a, b, 255, abs(a.astype(int) - b) >= 100)]


def test_ignore_and_omit_apply_to_both_images(clstat):
    a, b = np.float32([1, -9999.9, 3, np.nan, 5, 6]), np.float32([2, 2, -9999.9, 4, np.inf, 9])
    records = compare(clstat, a, b, "--ignore", "-9999.9", "--nan", "omit")
    assert records == [norms(a, b, 1, [True, False, False, False, False, True])]


def test_nan_propagates(clstat):
    assert compare(clstat, np.float32([1, np.nan]), np.float32([1, 2])) == [dict(zip(KEYS, [2] + ["nan"] * 9))]


@full_only
def test_64_bit_integers_of_different_ranges(clstat):
    a, b = np.int64([-3, 5]), np.int64([2**32 - 1, 7])
    assert compare(clstat, a, b, "--peak", 1) == [norms(a, b, 1)]


def test_tables_and_csv_hold_the_same_values(clstat):
    a, b = pair((2, 3, 4), "uint8")
    records = compare(clstat, a, b, "--layout", "thw")
    rows = [["frame", *KEYS], *([str(i), *map(str, record.values())] for i, record in enumerate(records))]
    arguments = ["compare", "a.npy", "b.npy", "--layout", "thw"]
    assert list(csv.reader(clstat.output(*arguments, "--csv").splitlines())) == rows
    assert [line.split() for line in clstat.output(*arguments).splitlines()] == rows
    lone = clstat.output(*arguments, "--frames", "1")
    assert [tuple(line.split()) for line in lone.splitlines()] == list(zip(KEYS, rows[2][1:]))


@pytest.mark.parametrize(
    ("shape", "dtype", "found"),
    [
        ((5, 3), "uint8", "1 frame of 3x5 with 1 channel of uint8"),
        ((3, 5), "int8", "1 frame of 5x3 with 1 channel of int8"),
        ((3, 5, 3), "uint8", "1 frame of 5x3 with 3 channels of uint8"),
        ((2, 3, 5), "uint8", "2 frames of 5x3 with 1 channel of uint8"),
    ],
)
def test_files_that_differ(clstat, shape, dtype, found):
    message = clstat.error("compare", save("a.npy", np.zeros((3, 5), "uint8")), save("b.npy", np.zeros(shape, dtype)))
    assert f"a.npy is 1 frame of 5x3 with 1 channel of uint8 but b.npy is {found}" in message


def test_missing_file(clstat):
    assert "b.npy: cannot open the file" in clstat.error("compare", save("a.npy", np.uint8([1])), "b.npy")


def test_ssim_of_each_frame(clstat):
    # Flat frames differ in luminance alone.
    a, b = (np.full((2, 12, 13, 3), 100, "uint8") for _ in range(2))
    b[1] = 50
    found = [record["ssim"] for record in compare(clstat, a, b, "--ssim", "--peak", "1000")]
    assert found == [1, pytest.approx((2 * 100 * 50 + 100) / (100**2 + 50**2 + 100), abs=1e-6)]
    assert "whole windows" in clstat.error("compare", "a.npy", "b.npy", "--ssim", "--ignore", "50")
