"""What a TIFF's samples stand for, which of them are bad, and which flaws are damage."""

import struct
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from batch import assert_refused
from command import json_lines, save, write
from PIL import Image
from reference import noise, statistics
from tiff_files import LONG, PLAIN, RATIONAL, SHORT, overwrite, patch, subsampled_ycbcr, tag_of, with_mask


@pytest.fixture(autouse=True)
def needs_tiff(needs):
    needs("TIFF")


def channels_by_file(clstat, *arguments):
    result = clstat.run("stats", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return {record["file"]: record["channels"] for record in json_lines(result.stdout)}, result.stderr


def saved(name, array, *tags, **options):
    tifffile.imwrite(name, array, extratags=tags, **options)
    return name


def no_data(text):
    return (42113, "s", 0, text)


def test_bad_values_are_left_out(clstat):
    image, colour = noise((32, 32), "u2") | 1, noise((5, 7, 3), "u2")
    is_good, is_written = colour[..., 0] > 30000, np.kron(np.eye(2), np.ones((16, 16))) > 0
    tiles = {"shape": (32, 32), "dtype": "u2", "tile": (16, 16), "compression": "zlib"}
    written = [image[:16, :16], None, None, image[16:, 16:]]
    row, is_value = np.array([[-9999, 2, 4, -9999]], "f4"), np.array([[False, True, True, False]])
    expected = {
        saved("usual.tif", row, no_data("-9999")): statistics(row, is_value),
        saved("nan.tif", np.where(is_value, row, np.nan), no_data("nan")): statistics(row, is_value),
        saved("rounded.tif", np.where(is_value, row, np.finfo("f4").min), no_data("-3.40282e+38")): statistics(
            row, is_value
        ),
        saved("out_of_range.tif", image & 1 ^ 1, no_data("-9999")): statistics(image * 0),
        saved("sparse.tif", iter(written), **tiles): statistics(image * is_written),
        saved("sparse_no_data.tif", iter(written), no_data("8"), **tiles): statistics(image, is_written),
        with_mask("mask.tif", colour, is_good): statistics(colour, is_good[..., None]),
        with_mask("planar.tif", np.moveaxis(colour, 2, 0), is_good, photometric="rgb", planarconfig=2): statistics(
            colour, is_good[..., None]
        ),
    }
    found, notices = channels_by_file(clstat, *expected)
    assert found == expected
    assert found["usual.tif"][0]["mean"] == 3
    assert all(words in notices for words in ["the no-data tag", "the mask page", "leaves out 2 of its tiles"])


def test_orientation(clstat):
    image = noise((5, 7), "u2")
    shown = [image, image[:, ::-1], image[::-1, ::-1], image[::-1]]
    shown += [image.T, np.rot90(image, -1), image[::-1, ::-1].T, np.rot90(image)]
    expected = {saved(f"{way}.tif", image, (274, SHORT, 1, way)): statistics(shown[way - 1]) for way in range(1, 9)}
    assert channels_by_file(clstat, *expected)[0] == expected


def test_codes_become_values(clstat):
    cv2.imwrite("luv.tif", np.full((4, 4, 3), (0.25, 0.5, 0.75), "f4"), [cv2.IMWRITE_TIFF_COMPRESSION, 34676])
    subsampled_ycbcr("ycbcr.tif", noise((6, 8), "u1"), noise((3, 4), "u1", 1), noise((3, 4), "u1", 2))
    codes = noise((5, 7), "u2") >> 6
    saved("a.gel", codes, (33445, LONG, 1, 2), (33446, RATIONAL, 1, (1, 64)), metadata=None)
    saved("lab.tif", np.full((2, 2, 3), (51, 20, 256 - 30), "u1"), photometric="cielab")
    found, _ = channels_by_file(clstat, "luv.tif", "ycbcr.tif", "a.gel", "lab.tif")
    means = {name: [channel["mean"] for channel in channels] for name, channels in found.items()}
    # LogLuv has 8 bits for each coordinate of a colour.
    assert means["luv.tif"] == pytest.approx([0.75, 0.5, 0.25], abs=0.01)
    assert means["luv.tif"] == pytest.approx(cv2.imread("luv.tif", cv2.IMREAD_UNCHANGED)[0, 0, ::-1], rel=1e-6)
    assert means["lab.tif"] == [20, 20, -30]
    assert found["ycbcr.tif"] == statistics(cv2.imread("ycbcr.tif")[..., ::-1])
    with tifffile.TiffFile("a.gel") as file:
        assert found["a.gel"] == statistics(file.series[0].asarray())


def test_a_mask_selects_what_is_not_black(clstat):
    image = noise((20, 30), "u2")
    box = np.zeros(image.shape, bool)
    box[5:15, 5:25] = True
    palette = np.zeros((3, 256), "u2")
    palette[2, 0] = 65535
    for mask in [
        saved("fax.tif", ~box, photometric="miniswhite"),
        saved("grey.tif", np.where(box, 200, 255).astype("u1"), photometric="miniswhite"),
        saved("palette.tif", (~box).astype("u1"), colormap=palette),
    ]:
        assert channels_by_file(clstat, save("a.npy", image), "--mask", mask)[0]["a.npy"] == statistics(image, box)
    assert channels_by_file(clstat, "palette.tif")[0]["palette.tif"] == statistics((~box).astype("u1"))


def test_harmless_flaws_are_passed_over(clstat):
    image = noise((5, 7, 3), "u2")
    names = [
        saved("orientation.tif", image, (274, SHORT, 1, 0)),
        saved("ranges.tif", image, (340, SHORT, 1, 0), (281, SHORT, 3, (1, 2, 3))),
        *(saved(f"{name}.tif", image, (65000, LONG, 2, (1, 2))) for name in ["count", "place", "type", "unit", "rows"]),
    ]
    entry = tag_of("count.tif", 65000).offset
    patch("count.tif", entry + 4, bytes(4))
    patch("place.tif", entry + 8, struct.pack("<I", 10**9))
    patch("type.tif", entry + 2, struct.pack("<H", 99))
    overwrite("unit.tif", 296, 0)
    overwrite("rows.tif", 278, 0)
    assert channels_by_file(clstat, *names) == (dict.fromkeys(names, statistics(image)), "")


def test_damage_is_an_error(clstat):
    image = noise((64, 64), "u1")
    Image.fromarray(image > 127).save("group4.tif", compression="group4")
    for rows in [257, 278]:
        overwrite("group4.tif", rows, 65)
    for name, compression, contents in [("jpeg.tif", "jpeg", b"\xff\xd9"), ("deflate.tif", "zlib", b"\0\0")]:
        patch(saved(name, image, compression=compression), tag_of(name, 273).value[0] + 900, contents)
    overwrite(saved("short_table.tif", image, tile=(16, 16)), 324, tag_of("short_table.tif", 324).value[:9])
    saved("circle.tif", image, **PLAIN)
    patch("circle.tif", 10 + 12 * Path("circle.tif").read_bytes()[8], struct.pack("<I", 8))
    # tifffile puts this description last.
    write("cut.tif", Path(saved("a.ome.tif", np.stack([image, image]))).read_bytes()[:-20])
    causes = {
        "group4.tif": "Premature EOL",
        "jpeg.tif": "premature end of data segment",
        "deflate.tif": "Decoding error",
        "short_table.tif": 'Incorrect count for "TileOffsets"',
        "circle.tif": "lead in a circle",
        "cut.tif": "the file is truncated",
    }
    assert_refused(clstat, causes)
