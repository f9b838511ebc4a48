"""Bayer and YUYV dumps, luma and sharpness."""

import cv2
import numpy as np
import pytest
from command import save, write
from numpy.testing import assert_allclose

RANDOM = np.random.default_rng(1)


def quads_of(bits):
    """Two frames of R, Gr, Gb and B, of which many are saturated."""
    return np.minimum(RANDOM.integers(0, 2**bits * 1.2, (2, 5, 6, 4)), 2**bits - 1).astype("u2" if bits > 8 else "u1")


def dump(quads, order, bits, packed, gap=3):
    places = np.arange(4) ^ order.index("r")
    samples = quads[..., places].reshape(2, 5, 6, 2, 2).transpose(0, 1, 3, 2, 4).reshape(2, 10, 12)
    if packed:
        low = bits - 8
        groups = samples.reshape(2, 10, -1, 8 // low)
        rest = ((groups % 2**low) << low * np.arange(8 // low)).sum(-1, keepdims=True)
        samples = np.concatenate([groups >> low, rest], -1).astype("u1").reshape(2, 10, -1)
    rows = np.pad(np.ascontiguousarray(samples).view("u1"), [(0, 0), (0, 0), (0, gap)], constant_values=255)
    return write("a.raw", rows.tobytes()), "--raw", f"12x10,{order}{bits}{'p' * packed},{rows.shape[-1]}"


@pytest.mark.parametrize(
    ("order", "bits", "packed"), [("rggb", 8, False), ("bggr", 10, True), ("grbg", 12, True), ("gbrg", 14, False)]
)
def test_a_bayer_frame_has_four_channels_and_loses_whole_quads(clstat, order, bits, packed):
    quads = quads_of(bits)
    name, *options = dump(quads, order, bits, packed)
    clstat.assert_reads(name, quads, *options)
    for record, frame in zip(clstat.json("stats", name, *options, "--valid", f"0,{2**bits - 2}"), quads, strict=True):
        assert [channel["sum"] for channel in record["channels"]] == frame[frame.max(-1) < 2**bits - 1].sum(0).tolist()


def test_yuyv_gives_its_luma(clstat):
    stored = RANDOM.integers(0, 256, (2, 4, 6, 2), np.uint8)
    clstat.assert_reads(write("a.raw", stored.tobytes()), stored[..., 0], "--raw", "6x4,yuyv")


def test_formats_that_cannot_be_are_named(clstat):
    name = write("a.raw", np.full((4, 4), 2000, "<u2").tobytes())
    assert "more than the 10 bits" in clstat.error("stats", name, "--raw", "4x4,rggb10")
    assert "a depth after rggb" in clstat.error("stats", name, "--raw", "4x4,rggb14p", status=2)
    assert "a multiple of 4" in clstat.error("stats", name, "--raw", "6x4,rggb10p", status=2)


def test_luma_of_bayer_and_rgb(clstat):
    quads = quads_of(10)
    kept = quads[quads.max(-1) < 1023] @ np.array([19595, 19235, 19235, 7471]) / 65536
    options = "--luma", "--bins", 16, "--total", "--ignore", 1023
    (found,) = clstat.json("hist", *dump(quads, "grbg", 10, True), *options)
    assert found["counts"] == [np.histogram(kept, 16, (0, 1024))[0].tolist()] and found["edges"][-1] == 1024

    grey = RANDOM.integers(0, 256, (2, 30, 40), np.uint8)
    mask = RANDOM.integers(0, 2, (30, 40), np.uint8)
    colours = save("a.npy", np.stack([grey] * 3, -1))
    records = clstat.json("hist", colours, "--luma", "--mask", save("mask.npy", mask))
    assert [record["counts"] for record in records] == [
        [np.bincount(f[mask > 0], minlength=256).tolist()] for f in grey
    ]
    assert "--luma takes grey, RGB or Bayer" in clstat.error("hist", save("b.npy", np.float32(grey)), "--luma")


def test_sharpness_of_each_tile_and_channel(clstat):
    frames = RANDOM.integers(0, 256, (2, 20, 30, 3), np.uint8)
    name = save("a.npy", frames)
    records = clstat.json("stats", name, "--sharpness", "--grid", "2,1")
    found = [[channel["laplacian_variance"] for channel in record["channels"]] for record in records]
    expected = [cv2.Laplacian(frame, cv2.CV_64F).reshape(20, 2, 15, 3).var((0, 2)) for frame in frames]
    assert_allclose(found, np.concatenate(expected), 1e-14)
    lines = clstat.output("stats", name, "--sharpness", "--total", "--csv").splitlines()
    assert lines[0].endswith("laplacian_variance,sobel_energy") and lines[-1].endswith(",,")
    assert "takes no mask" in clstat.error("stats", name, "--sharpness", "--ignore", 0)
