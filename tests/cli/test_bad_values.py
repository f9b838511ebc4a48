"""The values that a file marks as bad are left out, together with those that the options leave out."""

import h5py
import numpy as np
import pytest
import tifffile
from astropy.io import fits
from command import cases, full_only, save
from reference import channels_of, noise, statistics

IMAGES = noise((3, 18, 19), "uint16") % 5


@pytest.fixture(autouse=True)
def _needs_tiff(needs):
    needs("TIFF")


def with_no_data(name, array, value, **options):
    tifffile.imwrite(name, array, extratags=[] if value is None else [(42113, "s", 0, str(value))], **options)
    return name


def test_notice_and_stored_values(clstat):
    names = [with_no_data(f"{i}.tif", image, 3) for i, image in enumerate(IMAGES)]
    records, notices = clstat.noted("stats", *names, "--json")
    assert channels_of(records) == [statistics(image, image != 3) for image in IMAGES]
    (notice,) = notices
    assert notice.startswith("0.tif: leaving out 3,")
    assert "--keep-bad" in notice
    assert channels_of(clstat.json("stats", names[0], "--keep-bad")) == [statistics(IMAGES[0])]


@pytest.mark.parametrize("more", cases([[]], [["--memory-limit", "1K"], ["--as", "f32"]]), ids=str)
def test_with_the_options_and_in_each_channel(clstat, more):
    image, keep = np.moveaxis(IMAGES, 0, -1), noise((18, 19), "uint8") > 60
    options = ["--ignore", "1", "--valid", "1,9", "--mask", save("m.npy", keep), "--json", *more]
    records, _ = clstat.noted("stats", with_no_data("a.tif", image, 3, photometric="rgb"), *options)
    expected = statistics(image.astype("f4") if "f32" in more else image, keep[..., None] & np.isin(image, [2, 4]))
    assert channels_of(records) == [expected]


@pytest.mark.parametrize("limit", cases([[]], [["--memory-limit", "1K"]]), ids=str)
def test_files_of_a_stack_differ(clstat, limit):
    values = [0, None, 4]
    names = [with_no_data(f"{i}.tif", IMAGES[i], values[i], compression="zlib") for i in range(3)]
    clstat.noted("reduce", *names, "--axis", "0", "--op", "count", "--roi", "1,2,17,16", "-o", "out.npy", *limit)
    np.testing.assert_array_equal(np.load("out.npy"), sum(IMAGES[i] != values[i] for i in range(3))[2:, 1:18])


@full_only
def test_percentile_of_a_total(clstat):
    images = np.uint16([[[0, 0, 0, 1, 9]], [[9, 9, 2, 3, 0]]])
    names = [with_no_data("a.tif", images[0], 0), with_no_data("b.tif", images[1], 9)]
    records, _ = clstat.noted("stats", *names, "--total", "--percentiles", "0,50,100", "--json")
    assert records[-1]["channels"][0]["percentiles"] == [0, 2, 9]


@pytest.mark.parametrize("values", cases([(None, 2)], [(1, None), (1, 2)]), ids=str)
def test_comparison_leaves_out_pairs(clstat, values):
    names = [with_no_data(f"{i}.tif", IMAGES[i], values[i]) for i in range(2)]
    (record,), _ = clstat.noted("compare", *names, "--json")
    differences = np.abs(IMAGES[0].astype(int) - IMAGES[1])[(IMAGES[0] != values[0]) & (IMAGES[1] != values[1])]
    assert (record["count"], record["l1"]) == (differences.size, differences.sum())


def test_flags_of_a_file(clstat, needs):
    needs("FITS")
    flags = IMAGES[1] == 0
    fits.HDUList([fits.PrimaryHDU(IMAGES[0]), fits.ImageHDU(flags.astype("uint8"), name="MASK")]).writeto("a.fits")
    records, _ = clstat.noted("stats", "a.fits", "--json")
    assert channels_of(records) == [statistics(IMAGES[0], ~flags)]


@pytest.mark.parametrize(
    ("name", "options"),
    cases(
        [("out.tif", "--op max"), ("out.fits", "--op max"), ("out.h5", "--op max")],
        [("out.tif", "--op min --memory-limit 1K"), ("out.tif", "--op quantile --quantile 0,1 --method lower")],
    ),
)
def test_an_integer_result_of_nothing_stays_bad(clstat, needs, name, options):
    needs({"out.tif": "TIFF", "out.fits": "FITS", "out.h5": "HDF5"}[name])
    images = np.where(IMAGES[0] == 4, 3, IMAGES)
    stack = np.ma.masked_equal(images, 3)
    both = np.ma.stack([stack.min(0), stack.max(0)])
    expected = both[{"min": slice(1), "max": slice(1, 2), "quantile": slice(2)}[options.split()[1]]]
    assert expected.mask.any()
    source = with_no_data("a.tif", images, 3, photometric="minisblack")
    _, notices = clstat.noted("reduce", source, "--axis", "0", *options.split(), "-o", name)
    assert f"writing 3 for {expected.mask.sum()} result" in notices[-1]
    load = {"out.tif": tifffile.imread, "out.fits": fits.getdata, "out.h5": lambda n: h5py.File(n)["entry/data/data"]}
    mark = np.nan if name == "out.fits" else 3
    np.testing.assert_array_equal(load[name](name), expected.astype(float).filled(mark).squeeze())
    records, _ = clstat.noted("stats", name, "--nan", "omit", "--json")
    found = [(record["channels"][0]["count"], record["channels"][0]["sum"]) for record in records]
    assert found == [(frame.count(), frame.sum()) for frame in expected]


@full_only
def test_in_masks_and_labels(clstat):
    image, marks = save("a.npy", IMAGES[0]), with_no_data("m.tif", IMAGES[1], 4)
    records, _ = clstat.noted("stats", image, "--mask", marks, "--json")
    assert channels_of(records) == [statistics(IMAGES[0], np.isin(IMAGES[1], [1, 2, 3]))]
    records, _ = clstat.noted("stats", image, "--labels", marks, "--json")
    assert channels_of(records) == [statistics(IMAGES[0], IMAGES[1] == label) for label in range(4)]


@full_only
def test_denoising_makes_them_nan(clstat):
    name = with_no_data("a.tif", IMAGES, 4, photometric="minisblack")
    command = ["denoise", name, "--sigma", "1", "--light", "-o", "out.npy"]
    assert "--as f32 makes them NaN" in clstat.error(*command)
    clstat.noted(*command, "--as", "f32")
    denoised = np.load("out.npy")
    np.testing.assert_array_equal(np.isnan(denoised), IMAGES == 4)
    assert np.nanmax(denoised) <= 3
