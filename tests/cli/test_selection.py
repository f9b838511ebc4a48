"""The options that choose pixels and values."""

import numpy as np
import pytest
from command import full_only, json_lines, save
from PIL import Image
from reference import EMPTY, channels_of, noise, statistics

IMAGE = noise((6, 21), "uint8")
FRAMES = noise((4, 6, 21), "uint8")
KEEP = noise(IMAGE.shape, "uint8", seed=1) > 100
KEEP_EACH = noise(FRAMES.shape, "uint8", seed=2) > 100


def selected(clstat, image, *options):
    (record,) = clstat.json("stats", save("a.npy", image), *options)
    return record["channels"]


@pytest.mark.parametrize(
    "mask",
    [
        KEEP,
        KEEP * np.uint8(128),
        KEEP * np.uint16(256),
        KEEP * np.int32(-(2**31)),
        KEEP * np.int64(2**62 + 1),
        np.where(KEEP, np.nan, -0.0).astype("float16"),
        np.where(KEEP, 1e30, -0.0).astype(">f4"),
        np.where(KEEP, -1.0, -0.0),
        np.dstack([KEEP * np.uint8(255)] * 3),
    ],
    ids=lambda mask: f"{mask.dtype}-{mask.ndim}d",
)
def test_mask_of_any_type(clstat, mask):
    assert selected(clstat, IMAGE, "--mask", save("m.npy", mask)) == statistics(IMAGE, KEEP)


def test_weights_are_no_mask(clstat):
    message = clstat.error("stats", save("a.npy", IMAGE), "--mask", save("m.npy", KEEP * 0.5))
    assert "m.npy: the mask holds 0.5" in message
    assert "weights" in message


@pytest.mark.parametrize("way", ["--mask=m.npy", "--exclude=x.npy", "--roi=1,0,2,2", "--valid=0,9"])
def test_an_integer_that_is_left_out_is_not_refused(clstat, way):
    array = np.array([[2**62 + 1, 1, 2], [-(2**62) - 1, 3, 4]])
    save("m.npy", abs(array) < 9)
    save("x.npy", abs(array) > 9)
    (record,) = clstat.json("stats", save("a.npy", array), way)
    assert record["channels"][0]["sum"] == 10


def test_each_file_is_judged_in_its_own_type_before_it_is_converted(clstat):
    files = [save(f"{dtype}.npy", np.array([[0.1, 1]], dtype)) for dtype in ("f2", "f8")]
    clstat.output("reduce", *files, "--as=f32", "--ignore=0.1", "--axis=0", "--op=count", "-o", "out.npy")
    assert np.load("out.npy").tolist() == [[0, 2]]


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_mask_saved_as_png(clstat, needs, mode):
    needs("PNG")
    Image.fromarray(KEEP).convert(mode).save("m.png")
    assert selected(clstat, IMAGE, "--mask", "m.png") == statistics(IMAGE, KEEP)


def test_mask_of_colours(clstat, needs):
    needs("PNG")
    colours = np.uint8([[255, 0, 0], [0, 0, 9], [1, 2, 0]])[np.arange(KEEP.size).reshape(KEEP.shape) % 3]
    Image.fromarray(colours * KEEP[..., None]).save("m.png")
    assert selected(clstat, IMAGE, "--mask", "m.png") == statistics(IMAGE, KEEP)


@pytest.mark.parametrize(
    ("pixel", "cause"), [((1, 0, 1, 255), "zero in some channels only"), ((255, 255, 255, 0), "transparent")]
)
def test_mask_whose_channels_disagree(clstat, needs, pixel, cause):
    needs("PNG")
    mask = Image.fromarray(KEEP).convert("RGBA")
    mask.putpixel((4, 2), pixel)
    mask.save("m.png")
    message = clstat.error("stats", save("a.npy", IMAGE), "--mask", "m.png")
    assert f"m.png: the mask's pixel at (4, 2) is {cause}" in message


def test_exclude(clstat):
    assert selected(clstat, IMAGE, "--exclude", save("x.npy", KEEP)) == statistics(IMAGE, ~KEEP)


def test_mask_that_selects_nothing(clstat):
    assert selected(clstat, IMAGE, "--mask", save("m.npy", np.zeros_like(KEEP))) == [EMPTY]


def test_one_mask_for_all_frames_and_files(clstat):
    records = clstat.json("stats", save("a.npy", FRAMES), save("b.npy", IMAGE), "--mask", save("m.npy", KEEP))
    assert channels_of(records) == [statistics(frame, KEEP) for frame in [*FRAMES, IMAGE]]


def test_mask_per_frame_with_shared_exclude(clstat):
    masks = ["--mask", save("m.npy", KEEP_EACH), "--exclude", save("x.npy", KEEP)]
    records = clstat.json("stats", save("a.npy", FRAMES), *masks, "--frames", "1::2")
    assert channels_of(records) == [statistics(FRAMES[i], KEEP_EACH[i] & ~KEEP) for i in [1, 3]]


@pytest.mark.parametrize("option", ["--mask", "--exclude"])
@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        (KEEP.T, "a.npy: the mask m.npy is 6x21 but the image is 21x6"),
        (KEEP_EACH[:3], "a.npy: the mask m.npy has 3 frames but the image has 4"),
    ],
    ids=["size", "frames"],
)
def test_mask_that_does_not_match(clstat, option, mask, cause):
    assert cause in clstat.error("stats", save("a.npy", FRAMES), option, save("m.npy", mask))


@pytest.mark.parametrize("name", ["m.npy", ""])
def test_missing_mask(clstat, name):
    assert f"{name}: cannot open the file" in clstat.error("stats", save("a.npy", IMAGE), "--mask", name)


def test_region_keeps_the_image_coordinates(clstat):
    inside = np.zeros_like(KEEP)
    inside[1:6, 3:20] = True
    assert selected(clstat, IMAGE, "--roi", "3,1,17,5") == statistics(IMAGE, inside)
    masked = selected(clstat, IMAGE, "--roi", "3, 1, 17, 5", "--mask", save("m.npy", KEEP))
    assert masked == statistics(IMAGE, inside & KEEP)


@pytest.mark.parametrize("region", ["3,1,19,5", "0,6,1,1", f"{2**32 - 1},0,2,1"])
def test_region_outside_the_image(clstat, region):
    assert "must lie inside the 21x6 image" in clstat.error("stats", save("a.npy", IMAGE), "--roi", region)


@full_only
def test_negative_option_values(clstat):
    image = np.arange(-10, 10, dtype="int32").reshape(2, 10)
    assert selected(clstat, image, "--ignore", "-1") == statistics(image, image != -1)
    assert selected(clstat, image, "--valid", "-5,5") == statistics(image, abs(image) <= 5)
    assert selected(clstat, image, "--valid", "-inf,-2.5") == statistics(image, image < -2)
    assert selected(clstat, image, "--valid=-3,inf", "--ignore=-2") == statistics(image, (image >= -3) & (image != -2))


@pytest.mark.parametrize(
    ("dtype", "text"),
    [
        ("float32", "-9999.9"),
        ("float32", "-3.4028235e38"),
        ("float32", "1e-45"),
        ("float16", "0.1"),
        ("float16", "1e-7"),
    ],
)
def test_ignored_value_is_rounded_to_the_file_type(clstat, dtype, text):
    image = np.array([[1, float(text), 0]], dtype)
    assert selected(clstat, image, "--ignore", text) == statistics(image, [True, False, True])


@pytest.mark.parametrize(("dtype", "text"), [("float32", "1e39"), ("float32", "1e-50"), ("float16", "65520")])
def test_ignored_value_beyond_the_file_type_matches_nothing(clstat, dtype, text):
    image = np.array([0, np.finfo(dtype).max, np.inf], dtype)
    assert selected(clstat, image, "--ignore", text)[0]["count"] == 3


def test_valid_bounds_are_rounded_to_the_file_type(clstat):
    low, high = np.float32([0.7, 1.1])
    assert float(low) < 0.7 and float(high) > 1.1
    image = np.float32([[np.nextafter(low, -high), low, high, np.nextafter(high, 2 * high)]])
    assert selected(clstat, image, "--valid", "0.7,1.1") == statistics(image, [False, True, True, False])


@pytest.mark.parametrize(("text", "value"), [("nan", np.nan), ("inf", np.inf), ("-inf", -np.inf)])
def test_ignoring_a_non_finite_value(clstat, text, value):
    image = np.float32([[1, value, 2]])
    assert selected(clstat, image, "--ignore", text) == statistics(image, np.isfinite(image))


@pytest.mark.parametrize("text", ["-1", "256", "0.5", "nan"])
def test_ignored_value_that_cannot_occur_warns(clstat, text):
    image = np.uint8([[0, 1, 255]])
    result = clstat.run("stats", save("a.npy", image), "--ignore", text, "--json")
    assert result.returncode == 0
    assert f"warning: a.npy: no uint8 value equals {float(text)}" in result.stderr
    assert channels_of(json_lines(result.stdout)) == [statistics(image)]


def test_nan_policy(clstat):
    image = np.float32([[1, np.inf, np.nan, 4]])
    assert selected(clstat, image, "--nan", "omit") == statistics(image, np.isfinite(image))
    for options in [[], ["--nan", "propagate"]]:
        (channel,) = selected(clstat, image, *options)
        assert [channel[key] for key in ["count", "mean", "min", "min_at"]] == [4, "nan", "nan", [2, 0]]


def test_infinities_print_as_strings(clstat):
    (channel,) = selected(clstat, np.float32([1, -np.inf]))
    assert [channel[key] for key in ["sum", "abs_sum", "min", "max"]] == ["-inf", "inf", "-inf", 1]
