"""Pictures are turned as viewers turn them, so that locations, masks and outputs agree with what the user sees."""

import numpy as np
import pytest
import tifffile
from command import full_only, save
from PIL import Image, ImageOps
from reference import channels_of, noise, statistics

STORED = noise((6, 9, 3), "uint8")


@pytest.fixture(autouse=True)
def _needs_tiff(needs):
    needs("TIFF")


def oriented(name, array, orientation, **options):
    tifffile.imwrite(name, array, extratags=[(274, "H", 1, orientation)], **options)
    return name


def shown(array, orientation):
    image = Image.fromarray(array)
    image.getexif()[274] = orientation
    return np.asarray(ImageOps.exif_transpose(image))


def test_every_orientation(clstat):
    names = [oriented(f"{way}.tif", STORED, way) for way in range(1, 9)]
    records, notices = clstat.noted("stats", *names, *names, "--json")
    pictures = [shown(STORED, way) for way in range(1, 9)] * 2
    assert channels_of(records) == [statistics(picture) for picture in pictures]
    assert [(record["height"], record["width"]) for record in records] == [picture.shape[:2] for picture in pictures]
    assert len(notices) == 7
    assert "6.tif: turning it 90 degrees clockwise, as viewers do; --no-rotate takes it as it is stored" in notices
    assert channels_of(clstat.json("stats", "6.tif", "--no-rotate")) == [statistics(STORED)]


def test_mask_region_and_output_are_upright(clstat):
    planar = oriented("a.tif", np.moveaxis(STORED, 2, 0), 6, photometric="rgb", planarconfig="separate")
    keep = noise((9, 6), "uint8") > 99
    mask = oriented("m.tif", keep[::-1].astype("uint8"), 4)
    clstat.noted("reduce", planar, "--axis", "c", "--op", "max", "--mask", mask, "--roi", "1,2,5,6", "-o", "out.tif")
    with Image.open("out.tif") as image:
        np.testing.assert_array_equal(ImageOps.exif_transpose(image), (shown(STORED, 6).max(2) * keep)[2:8, 1:])


@full_only
@pytest.mark.parametrize("way", range(2, 9))
def test_frame_that_is_turned_in_blocks(clstat, way):
    stored = noise((2500, 1500, 3), "uint8")
    (record,), _ = clstat.noted("compare", oriented("a.tif", stored, way), save("b.npy", shown(stored, way)), "--json")
    assert (record["count"], record["inf"]) == (stored.size, 0)
