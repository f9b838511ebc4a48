"""Patch search, gathering and denoising."""

import io

import clstat
import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from patches import SEARCH, assert_same_matches, brute_force
from PIL import Image
from support import full_only


@pytest.fixture
def video(rng):
    return rng.integers(0, 4, (5, 9, 11), "u1")


@pytest.mark.parametrize("frame", [0, 3, -1])
def test_search_is_brute_force(video, frame):
    expected = brute_force(video, frame % 5, **SEARCH)
    assert_same_matches(clstat.patch_search(video, frame, **SEARCH), expected)
    assert_same_matches(clstat.patch_search(clstat.to_device(video), frame, on_device=True, **SEARCH), expected)
    assert_same_matches([part[frame] for part in clstat.patch_search(video, **SEARCH)], expected)


def test_frame_by_frame_gives_the_same(video):
    expected = clstat.patch_search(video, **SEARCH)
    assert_same_matches(map(np.stack, zip(*clstat.patch_search(iter(video), **SEARCH))), expected)

    stream = clstat.PatchSearchStream(**SEARCH)
    for frames in (video, clstat.to_device(video)):
        first, *rest = (stream.push(frame) for frame in frames)
        assert first is None
        with pytest.raises(ValueError, match="the stream's are uint8"):
            stream.push(video[0, 1:])
        assert_same_matches(map(np.stack, zip(*rest, *stream.finish())), expected)


@pytest.mark.parametrize(
    "dtype, level, unit",
    [
        ("f8", 1e15, 1),
        ("f8", 0, 2.0**-83),
        ("f8", 0, 2.0**700),
        ("f4", 0, 2.0**-83),
        ("f4", 0, 2.0**83),
        ("i8", 10**15, 1),
    ],
)
def test_an_offset_or_a_unit_changes_no_match(video, dtype, level, unit):
    plain = clstat.patch_search(video, **SEARCH)
    with np.errstate(over="ignore"):
        distances = np.where(plain.positions[..., 0] < 0, np.inf, plain.distances.astype(float) * unit * unit)
        expected = plain.positions, distances.astype("f8" if dtype == "f8" else "f4")
    values = (level + video.astype(int) * unit).astype(dtype)
    assert_same_matches(clstat.patch_search(values, **SEARCH), expected)
    assert_same_matches(map(np.stack, zip(*clstat.patch_search(iter(values), **SEARCH))), expected)
    lazy = clstat.patch_search(da.from_array(values, (5, 4, 11)), 2, **SEARCH)
    assert lazy.distances.dtype == expected[1].dtype
    assert_same_matches(lazy, [part[2] for part in expected])


@pytest.mark.parametrize("dtype, level, unit", [("f8", 1e12, 1), ("f4", 0, 2.0**-100), ("i8", 10**12, 1)])
def test_a_stream_may_change_its_level(video, dtype, level, unit):
    frames = [*video.astype(dtype), *(level + video.astype(int) * unit).astype(dtype)]
    found = list(clstat.patch_search(iter(frames), **SEARCH))
    expected = clstat.patch_search(video, 2, **SEARCH).positions
    assert_array_equal(found[2].positions, expected)
    assert_array_equal(found[7].positions, expected + [5, 0, 0])


def test_a_flow_is_rounded_once(video):
    found = clstat.patch_search(video, 1, flow=[[0.5 + 1e-12, 0], [0, 0], [1e300, 0]], patch=3, window=1)
    assert found.positions[2, 2].tolist() == [[0, 2, 3], [1, 2, 2], [-1, -1, -1]]


def test_a_region_and_a_limit(video):
    positions, distances = (part[1:5, 2:8] for part in brute_force(video, 2, **SEARCH))
    found = clstat.patch_search(video, 2, region=(1, 2, 6, 8), max_distance=6, **SEARCH)
    assert_array_equal(found.positions, np.where(distances[..., None] <= 6, positions, -1))


@full_only
def test_colour_steps_flow_and_the_best(rng):
    colour = rng.integers(0, 256, (3, 20, 22, 3), "u1")
    assert_same_matches(clstat.patch_search(colour, 1, step=2, **SEARCH), brute_force(colour, 1, step=2, **SEARCH))
    assert (np.diff(clstat.patch_search(colour, 1, best=4, **SEARCH).distances.astype(int)) >= 0).all()

    colour[2] = np.roll(colour[1], (6, 8), (0, 1))
    found = clstat.patch_search(colour.astype(float), 1, flow=[[0, 0], [0, 0], [8, 6]], **SEARCH)
    assert found.positions[2, 3, 2].tolist() == [2, 8, 11]


def test_gathering(rng, video):
    colour = rng.integers(0, 256, (*video.shape, 3), "u1")
    matches = clstat.patch_search(video, 0, **SEARCH)
    padded = np.pad(colour, ((0, 0), (1, 1), (1, 1), (0, 0)), "edge")
    expected = np.full((7, 9, 3, 5, 5, 3), 9, "u1")
    for query in np.ndindex(7, 9, 3):
        t, y, x = matches.positions[query]
        if t >= 0:
            expected[query] = padded[t, y : y + 5, x : x + 5]
    expected = expected.reshape(7, 9, -1)

    options = {"patch": 3, "width": 5, "fill_value": 9}
    assert_array_equal(clstat.gather_patches(colour, matches, **options), expected, strict=True)
    assert_array_equal(clstat.gather_patches(colour, matches.positions[2:4, ::2], **options), expected[2:4, ::2])
    held = clstat.patch_search(video, 0, on_device=True, **SEARCH)
    planes = clstat.gather_patches(colour, held, channels_first=True, on_device=True, **options)
    assert_array_equal(planes.get(), expected.transpose(2, 0, 1))


def test_gathering_fills_with_any_value_of_the_type():
    video = np.full((1, 3, 3), 3 * 10**9)
    features = clstat.gather_patches(video, [[[[0, 0, 0], [-1, -1, -1]]]], patch=3, fill_value=-1)
    assert_array_equal(features, [[[3 * 10**9, -1]]], strict=True)


def test_denoising_follows_an_offset_or_a_unit(rng):
    noisy = rng.normal(np.where(np.arange(16) < 8, 60, 180), 10, (3, 12, 16))
    options = {"patch": 4, "window": 5, "step": 2, "best": 8, "past": 1, "future": 1}
    plain = clstat.denoise(noisy, **options)
    assert plain.dtype == "f8" and (plain - noisy).std() > 5
    assert_allclose(clstat.denoise(noisy + 1e9, **options) - 1e9, plain, rtol=0, atol=1e-3)
    assert_allclose(clstat.denoise(noisy * 1e-25, **options) * 1e25, plain, rtol=0, atol=1e-3)
    assert_allclose(
        clstat.denoise(noisy * 1e200, 1e201, **options) / 1e200, clstat.denoise(noisy, 10, **options), rtol=0, atol=1e-3
    )
    whole = noisy.astype("i8")
    assert_array_equal(
        clstat.denoise(whole + 10**15, **options) - 10**15, clstat.denoise(whole, **options), strict=True
    )


def test_the_light_preset_gives_the_sizes_that_are_left_out(rng):
    noisy = rng.normal(100, 10, (5, 20, 24)).round().astype("u1")
    sizes = {"patch": 16, "window": 8, "past": 3, "future": 0, "step": 8, "best": 16}
    light = clstat.denoise(noisy, 10, light=True)
    assert_array_equal(light, clstat.denoise(noisy, 10, **sizes))
    ahead = clstat.denoise(noisy, 10, light=True, future=1)
    assert (ahead[0] != light[0]).any() and (ahead[-1] == light[-1]).all()


def test_a_smaller_patch_lowers_the_default_step_as_in_the_command(rng):
    noisy = rng.normal(100, 10, (3, 12, 14)).round().astype("u1")
    options = {"patch": 4, "window": 5, "best": 8, "past": 1, "future": 1}
    assert_array_equal(clstat.denoise(noisy, 10, **options), clstat.denoise(noisy, 10, step=2, **options))


def test_denoising(rng):
    clean = np.broadcast_to(np.where(np.arange(16) < 8, 60, 180), (3, 12, 16))
    noisy = (clean + rng.normal(0, 10, clean.shape)).round().astype("u1")
    options = {"patch": 4, "window": 5, "step": 2, "best": 8, "past": 1, "future": 1}
    denoised = clstat.denoise(noisy, 10, **options)
    assert (denoised.shape, denoised.dtype) == (noisy.shape, noisy.dtype)
    assert (denoised - clean).std() < 0.5 * (noisy - clean).std()
    assert_array_equal(clstat.denoise(noisy, 10, on_device=True, **options).get(), denoised)
    assert (clstat.denoise(noisy[0], 10, **options) - clean[0]).std() < 0.7 * (noisy - clean).std()


@pytest.mark.parametrize(
    "call, error, cause",
    [
        (lambda v: clstat.patch_search(v, 5), IndexError, "no frame 5"),
        (lambda v: clstat.patch_search(v[0], 0), ValueError, "frames, height, width"),
        (lambda v: clstat.patch_search(v, 0, patch=10), ValueError, "must fit inside"),
        (lambda v: clstat.patch_search(v, 0, step=0), ValueError, "step is 0"),
        (lambda v: clstat.patch_search(v, 0, size=3), TypeError, "no option 'size'"),
        (lambda v: clstat.patch_search(v, 0, distance="l3"), ValueError, "distance is 'l3'"),
        (lambda v: clstat.patch_search(v, on_device=True), ValueError, "one frame"),
        (lambda v: clstat.patch_search(np.ma.masked_equal(v, 0), 0), ValueError, "masked values"),
        (lambda v: clstat.gather_patches(v, np.zeros((2, 2, 3))), ValueError, "must be integers"),
        (lambda v: clstat.gather_patches(v, np.full((2, 2, 3, 3), 2**32)), OverflowError, "does not fit int32"),
        (lambda v: clstat.denoise(v, -1), ValueError, "sigma"),
    ],
)
def test_bad_arguments_are_named(video, call, error, cause):
    with pytest.raises(error, match=cause):
        call(video)


def test_the_default_is_near_the_best_sigma_after_jpeg(rng, real_data):
    paths = sorted((real_data / "video/car").iterdir())[5:10]
    clean = np.stack([np.asarray(Image.open(path).convert("L")) for path in paths])[:, :216, :384]

    def compressed(frame):
        file = io.BytesIO()
        Image.fromarray(np.rint(rng.normal(frame, 10)).clip(0, 255).astype("u1")).save(file, "JPEG", quality=50)
        return np.asarray(Image.open(file))

    noisy = np.stack([compressed(frame) for frame in clean])
    default, *by_hand = (
        np.mean((clstat.denoise(noisy, sigma)[2] - clean[2].astype(float)) ** 2) for sigma in (None, 7, 8, 10)
    )
    assert 10 * np.log10(default / min(by_hand)) < 0.5
