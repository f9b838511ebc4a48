"""Every command works from the axes that a file names: any number of them, with channels anywhere."""

import h5py
import numpy as np
import pytest
import tifffile
from astropy.io import fits
from astropy.stats import sigma_clip
from command import cases, full_only, save
from reference import channels_of, noise, statistics, total_statistics

# Time, depth, channels, rows, columns.
HYPER = noise((3, 4, 2, 12, 13), "uint16")
BANDS = noise((2, 8, 9, 6), "uint16")
PLANAR = ["--layout", "chw"]
INTERLEAVED = ["--layout", "hwc"]
SMALL = ["--memory-limit", "1K"]


def frames_of(array):
    """With the planes of channels interleaved."""
    return np.moveaxis(array, -3, -1).reshape(-1, *array.shape[-2:], array.shape[-3])


def imagej(name, array, axes):
    tifffile.imwrite(name, array, imagej=True, metadata={"axes": axes})
    return name


def reduced(clstat, *arguments):
    clstat.noted("reduce", *arguments, "-o", "out.npy")
    return np.load("out.npy")


def test_projection_of_a_hyperstack(clstat, needs):
    needs("TIFF")
    _, notices = clstat.noted("reduce", imagej("a.tif", HYPER, "TZCYX"), "--axis", "z", "--op", "max", "-o", "z.tif")
    assert notices == ["a.tif: taking the axes (t=3, z=4, c=2, y=12, x=13)"]
    with tifffile.TiffFile("z.tif") as file:
        assert file.series[0].axes == "TCYX"
        np.testing.assert_array_equal(file.asarray(), HYPER.max(1), strict=True)
    np.testing.assert_array_equal(reduced(clstat, "a.tif", "--axis", "t", "--op", "max"), HYPER.max(0))
    assert "has no axis of that name; its axes are (y=12, x=13)" in clstat.error(
        "reduce", save("a.npy", HYPER[0, 0, 0]), "--axis", "z", "--op", "max", "-o", "out.npy"
    )


@pytest.mark.parametrize("limit", cases([[]], [SMALL]), ids=str)
@pytest.mark.parametrize(
    "axes", cases([(0, 2, 4)], [(0,), (1,), (2,), (0, 1), (1, 3), (3, 4), (1, 3, 4), (1, 2, 3, 4)]), ids=str
)
def test_lines_keep_the_order_of_numpy(clstat, axes, limit):
    part = HYPER[::2, ..., 1:11, 2:]
    lines = np.moveaxis(part, axes, range(-len(axes), 0))
    options = ["--axis", ",".join(map(str, axes)), "--frames", "::2", "--roi", "2,1,11,10", *PLANAR, *limit]
    found = reduced(clstat, save("a.npy", HYPER), "--op", "argmax", *options)
    np.testing.assert_array_equal(found, lines.reshape(*lines.shape[: -len(axes)], -1).argmax(-1))


@full_only
@pytest.mark.parametrize("axes", [(0,), (1,), (-1,), (0, -1), (1, 2, 3)], ids=str)
def test_quantiles_of_frames_with_many_bands(clstat, axes):
    array = noise((2, 3, 4, 5, 6), "uint16")
    options = ["--axis", ",".join(map(str, axes)), "--quantile", "0.2,0.9", "--method", "lower", *INTERLEAVED]
    found = reduced(clstat, save("a.npy", array), "--op", "quantile", *options)
    np.testing.assert_array_equal(found, np.quantile(array, [0.2, 0.9], axes, method="lower"))


def test_folder_of_volumes(clstat, needs, tmp_path):
    needs("TIFF")
    (tmp_path / "cells").mkdir()
    for time, volume in enumerate(HYPER):
        imagej(f"cells/t{time}.tif", volume, "ZCYX")
    np.testing.assert_array_equal(reduced(clstat, "cells", "--axis", "z", "--op", "max"), HYPER.max(1))
    records = clstat.json("stats", "cells", "--frames", "1:")
    assert channels_of(records) == [statistics(frame) for frame in frames_of(HYPER[1:])]
    assert [record["frame"] for record in records] == list(range(4, 12))
    imagej("cells/t3.tif", HYPER[0, :2], "ZCYX")
    assert "t3.tif: its axes (z=2, c=2, y=12, x=13) do not fit" in clstat.error("hist", "cells")


def test_masks_with_some_of_the_axes(clstat, needs):
    needs("TIFF")
    keep = noise(HYPER.shape, "uint8") // 128
    volume, each_channel = keep[0, :, 0], keep[:, 0]
    masks = ["--mask", save("volume.npy", volume), "--exclude", imagej("bad.tif", each_channel, "TCYX")]
    records, _ = clstat.noted("stats", imagej("a.tif", HYPER, "TZCYX"), *masks, "--frames", "1:", "--json")
    taken = frames_of((volume[:, None] > each_channel[:, None])[1:])
    assert channels_of(records) == list(map(statistics, frames_of(HYPER[1:]), taken))


@full_only
@pytest.mark.parametrize("axis", [1, 2])
@pytest.mark.parametrize("shape", [HYPER.shape, (24, 12, 13)], ids=str)
def test_mask_with_every_plane(clstat, shape, axis):
    keep = noise(HYPER.shape, "uint8") > 99
    options = ["--mask", save("m.npy", keep.reshape(shape)), "--axis", axis, "--op", "sum", *PLANAR, *SMALL]
    np.testing.assert_array_equal(reduced(clstat, save("a.npy", HYPER), *options), (HYPER * keep).sum(axis))


def test_files_of_three_planes(clstat):
    colours = noise((2, 3, 6, 7), "uint16")
    command = ["reduce", save("a.npy", colours[0]), save("b.npy", colours[1]), "--axis", "0", "--op", "max"]
    assert "give --layout chw for colours, or --layout thw for frames" in clstat.error(*command, "-o", "out.npy")
    np.testing.assert_array_equal(reduced(clstat, *command[1:], *PLANAR), colours.max(0))
    np.testing.assert_array_equal(reduced(clstat, *command[1:], "--layout", "thw"), colours.max((0, 1)))


@pytest.mark.parametrize("limit", cases([[]], [SMALL]), ids=str)
def test_statistics_of_many_bands(clstat, limit):
    *records, total = clstat.json("stats", save("a.npy", BANDS), "--total", *INTERLEAVED, *limit)
    assert (channels_of(records), total["channels"]) == (
        [statistics(frame) for frame in BANDS],
        total_statistics(BANDS),
    )


@full_only
@pytest.mark.parametrize("options", [[], SMALL, ["--grid", "1,1"]], ids=str)
def test_percentiles_of_many_bands(clstat, options):
    records = clstat.json("stats", save("a.npy", BANDS), "--percentiles", "50", *INTERLEAVED, *options)
    found = [[channel["percentiles"][0] for channel in record["channels"]] for record in records]
    np.testing.assert_array_equal(found, np.median(BANDS, (1, 2)))


@full_only
@pytest.mark.parametrize("options", [[], SMALL, ["--range", "0,65536"]], ids=str)
def test_histograms_of_many_bands_share_their_bins(clstat, options):
    records = clstat.json("hist", save("a.npy", BANDS), "--bins", "5", *INTERLEAVED, *options)
    for record, frame in zip(records, BANDS, strict=True):
        span = (0, 65536) if "--range" in options else (frame.min(), frame.max())
        assert record["counts"] == [np.histogram(frame[..., c], 5, span)[0].tolist() for c in range(6)]


@full_only
@pytest.mark.parametrize("grid", [[], ["--grid", "1,2"], ["--labels", "halves.npy"]], ids=str)
def test_comparison_pools_many_bands(clstat, grid):
    other = noise(BANDS.shape, "uint16", seed=1)
    save("halves.npy", np.repeat(np.uint8([0, 1]), 36).reshape(8, 9))
    records = clstat.json("compare", save("a.npy", BANDS), save("b.npy", other), *INTERLEAVED, *grid)
    sets = 4 if grid else 2
    differences = np.abs(BANDS.astype(int) - other).reshape(sets, -1).sum(1)
    assert [record["l1"] for record in records] == differences.tolist()
    assert [record["relative_l1"] for record in records] == (differences / other.reshape(sets, -1).sum(1)).tolist()


def with_outliers(shape):
    random = np.random.default_rng(0)
    return (random.integers(1000, 1100, shape) + 3000 * (random.random(shape) < 0.05)).astype("uint16")


@full_only
@pytest.mark.parametrize("options", [[], SMALL, ["--offset", "median"], ["--offset", "median", *SMALL]], ids=str)
def test_clipping_along_time(clstat, options):
    array = with_outliers((12, 2, 5, 4, 5))
    command = ["clip", save("a.npy", array), "--sigma", "2", "--max-iters", "1", *PLANAR, *options]
    clstat.output(*command, "-o", "mean.npy", "--rejected", "rejected.npy")
    values = array - (np.median(array, (3, 4), keepdims=True) if "--offset" in options else 0.0)
    clipped = sigma_clip(values, 2, maxiters=1, cenfunc="mean", axis=0)
    np.testing.assert_array_equal(np.load("rejected.npy"), clipped.mask, strict=True)
    np.testing.assert_allclose(np.load("mean.npy"), clipped.mean(0), rtol=2**-23)


@full_only
@pytest.mark.parametrize(
    ("options", "axes"),
    [(["--axis", "all"], (0, 2, 3)), (["--axis", "all", *SMALL], (0, 2, 3)), (["--per-frame"], (2, 3))],
    ids=str,
)
def test_clipping_of_whole_bands(clstat, options, axes):
    array = with_outliers((2, 5, 8, 9))
    command = ["clip", save("a.npy", array), "--max-iters", "1", *PLANAR, *options]
    clstat.output(*command, "-o", "mean.npy", "--rejected", "rejected.npy")
    clipped = sigma_clip(array.astype(float), 3, maxiters=1, cenfunc="mean", axis=axes)
    np.testing.assert_array_equal(np.load("rejected.npy"), clipped.mask, strict=True)
    np.testing.assert_array_equal(np.load("mean.npy"), clipped.mean(axes))


@full_only
def test_tiles_of_planar_bands(clstat):
    array = noise((2, 5, 8, 9), "uint16")
    clstat.output("clip", save("a.npy", array), *PLANAR, "--grid", "3,2", "--sigma", "inf", "--median", "out.npy")
    np.testing.assert_array_equal(np.load("out.npy"), np.median(array.reshape(2, 5, 2, 4, 3, 3), (3, 5)))


def test_numbered_files_keep_their_channels(clstat):
    options = ["--axis", "1", "--op", "max", "--frames", "1:", *PLANAR]
    clstat.output("reduce", save("a.npy", HYPER), *options, "-o", "t%d.npy")
    np.testing.assert_array_equal([np.load("t1.npy"), np.load("t2.npy")], HYPER[1:].max(1))


@full_only
def test_planes_in_a_picture(clstat, needs):
    needs("PNG")
    colours = noise((2, 3, 6, 7), "uint16") // 256
    command = ["reduce", "a.npy", "--axis", "0", "--op", "max", *PLANAR, "-o", "out.png"]
    save("a.npy", colours)
    clstat.output(*command)
    assert channels_of(clstat.json("stats", "out.png")) == [statistics(np.moveaxis(colours.max(0), 0, 2))]
    save("a.npy", colours[:, :2])
    assert "2 channels, which are no colours" in clstat.error(*command)


def test_comparison_does_not_cross_time_with_depth(clstat, needs):
    needs("TIFF")
    for axes in ["TZYX", "ZTYX"]:
        tifffile.imwrite(f"{axes}.tif", HYPER[:2, :2, 0], photometric="minisblack", metadata={"axes": axes})
    assert "they must be in one order" in clstat.error("compare", "TZYX.tif", "ZTYX.tif")


@pytest.mark.parametrize(("name", "needed"), [("a.h5", "HDF5"), ("a.tif", "TIFF"), ("a.fits", "FITS")])
def test_time_may_come_last(clstat, needs, name, needed):
    needs(needed)
    cube = noise((5, 6, 7), "uint16")
    tifffile.imwrite("a.tif", cube, metadata={"axes": "YXT"})
    fits.writeto("a.fits", cube, fits.Header({"CTYPE1": "TIME"}))
    with h5py.File("a.h5", "w") as file:
        file["cube"] = cube
        for dimension, label in zip(file["cube"].dims, ["y", "x", "time"], strict=True):
            dimension.label = label
    np.testing.assert_array_equal(reduced(clstat, name, "--axis", "t", "--op", "max"), cube.max(2))
    if name == "a.h5":
        clstat.noted("reduce", name, "--axis", "y", "--op", "max", "-o", "out.h5")
        with h5py.File("out.h5") as file:
            assert [dimension.label for dimension in file["entry/data/data"].dims] == ["x", "t"]
        (summary,), _ = clstat.noted("clip", name, "--json")
        assert (summary["lines"], summary["length"]) == (30, 7)


def test_what_is_no_video(clstat):
    assert "a video has one axis of frames" in clstat.error("denoise", save("a.npy", HYPER), "-o", "out.npy")
    assert "it has 6 channels" in clstat.error("match", save("b.npy", BANDS), *INTERLEAVED, "-o", "out.npy")


@full_only
def test_denoising_keeps_planes_of_channels(clstat):
    video = noise((3, 16, 16, 3), "uint8") // 8
    options = ["--sigma", "9", "--light"]
    clstat.output("denoise", save("a.npy", video), *options, "-o", "interleaved.npy")
    clstat.output("denoise", save("b.npy", np.moveaxis(video, 3, 1)), *options, *PLANAR, "-o", "planar.npy")
    np.testing.assert_array_equal(np.load("planar.npy"), np.moveaxis(np.load("interleaved.npy"), 3, 1), strict=True)
