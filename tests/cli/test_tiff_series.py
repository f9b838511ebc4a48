"""The axes and series of TIFF files from microscopes and from tifffile, against tifffile."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import tifffile
from batch import assert_frames, assert_refused
from command import json_lines, write
from PIL import Image
from reference import noise
from tiff_files import PLAIN, fluoview, lsm, ome_in_files, ome_xml, patch, stk, tag_of

STACK = noise((2, 3, 2, 5, 7), "u2")
FRAMES = STACK.reshape(-1, 5, 7)
GREY = {"photometric": "minisblack"}


@pytest.fixture(autouse=True)
def needs_tiff(needs):
    needs("TIFF")


def saved(name, array, axes=None, **options):
    tifffile.imwrite(name, array, **{"metadata": {"axes": axes} if axes else {}, **options})
    return name


def appended(name, *parts):
    with tifffile.TiffWriter(name) as file:
        for array, options in parts:
            file.write(array, **options)
    return name


def frames_of(name):
    """What tifffile reads, as frames of rows, columns and channels."""
    with tifffile.TiffFile(name) as file:
        array, axes = file.series[0].asarray(), file.series[0].axes
    channels = [axes.index(letter) for letter in "CS" if letter in axes]
    array = np.moveaxis(array, channels, range(-len(channels), 0))
    picture = array.ndim - len(channels)
    return array.reshape(-1, *array.shape[picture - 2 : picture], int(np.prod(array.shape[picture:])))


def test_channels_stay_apart_and_no_frame_is_lost(clstat):
    scanner = "SI.hChannels.channelSave = [1;2]\nSI.hStackManager.framesPerSlice = 3\n"
    names = [
        saved("imagej.tif", STACK, "TZCYX", imagej=True),
        saved("imagej_large.tif", STACK, "TZCYX", imagej=True, truncate=True, byteorder=">"),
        saved("imagej_zip.tif", STACK, "TZCYX", imagej=True, compression="zlib"),
        *(saved(f"{axes}.ome.tif", STACK, axes, **GREY) for axes in ["TZCYX", "CZTYX", "ZCTYX", "THCYX"]),
        saved("planar.ome.tif", STACK[:, :, 0], "ZSYX", photometric="rgb", planarconfig="separate"),
        saved("rgb_channels.ome.tif", STACK[:, :, 0], "CSYX", photometric="rgb", planarconfig="separate"),
        saved("shaped.tif", STACK, "CTZYX", description="a user's own", **GREY),
        saved("truncated.tif", FRAMES[:5], truncate=True),
        saved("channels_as_columns.tif", np.moveaxis(STACK[0], 1, -1), "ZYXC", **GREY),
        saved("interleaved.tif", FRAMES[:6].T, planarconfig="contig", **GREY),
        saved("planar.tif", FRAMES[:6], planarconfig="separate", tile=(16, 16), compression="zlib", **GREY),
        saved("volume.tif", FRAMES[:5], volumetric=True, tile=(2, 16, 16), **GREY),
        saved("qpi.tif", FRAMES[:2], software="PerkinElmer-QPI", **PLAIN),
        stk("metamorph.stk", FRAMES[:5], 2),
        lsm("zeiss.lsm", STACK),
        lsm("zeiss_lzw.lsm", STACK, "lzw"),
        fluoview("fluoview.tif", STACK[:, :, 0]),
        *ome_in_files("set", STACK)[1:],
    ]
    expected = {name: frames_of(name) for name in names}
    assert len(expected["truncated.tif"]) == len(expected["metamorph.stk"]) == 5
    expected[saved("scanimage.tif", FRAMES, software=scanner, **PLAIN)] = expected["imagej.tif"]
    expected[saved("two_channels.tif", FRAMES[:2].T)] = [FRAMES[:2].T]
    assert_frames(clstat, expected)

    as_pages = dict.fromkeys(["imagej_large.tif", "CZTYX.ome.tif", "shaped.tif", "zeiss.lsm"], FRAMES)
    assert_frames(clstat, as_pages | {"planar.tif": FRAMES[:6]}, "--layout", "thw")


def test_an_lsm_beyond_4_gib(clstat):
    """The last planes move to a place that 32 bits do not reach, by way of one halfway there."""
    name = lsm("a.lsm", STACK[:1])
    for page, place in [(1, 2**31), (2, 2**32 + 8)]:
        offsets = np.array([place, place + FRAMES[0].nbytes]) % 2**32
        patch(name, tag_of(name, 273, 2 * page).valueoffset, offsets.astype("<u4").tobytes())
        patch(name, place, STACK[0, page].tobytes())
    assert_frames(clstat, {name: np.moveaxis(STACK[0], 1, -1)})


def test_series(clstat):
    first, second = FRAMES[:5], FRAMES[5:10]
    small = {"subfiletype": 1, "tile": (16, 16)}
    wells = [(array, {"metadata": {"axes": "ZYX", "Name": name}}) for array, name in [(first, "A1"), (second, "B3")]]
    appended("wells.ome.tif", *wells)
    appended("thumbnail.tif", (first, PLAIN), (first[0, :2, :2], PLAIN))
    notices = assert_frames(
        clstat,
        {
            "wells.ome.tif": first,
            "wells.ome.tif[1]": second,
            "wells.ome.tif[b3]": second,
            "wells.ome.tif[*]": FRAMES[:10],
            "thumbnail.tif": first,
            "thumbnail.tif[1]": [first[0, :2, :2]],
            appended("one_by_one.tif", *[(frame, {}) for frame in first]): first,
            appended("in_batches.tif", (first, {"truncate": True}), (second[:2], {})): FRAMES[:7],
            appended(
                "levels.ome.tif", (first, {"subifds": 1, "metadata": {"axes": "ZYX"}}), (first[:, ::2, ::2], small)
            ): first,
            appended("levels.tif", (first[0, :4, :6], PLAIN), (first[0, :2, :3], PLAIN | {"tile": (16, 16)})): [
                first[0, :4, :6]
            ],
        },
    )
    assert "read series [0] A1 (5, 5, 7); brackets after the name choose [1] B3 (5, 5, 7)" in notices
    assert notices.count("brackets after the name") == 2
    message = clstat.error("stats", "wells.ome.tif[2]", "thumbnail.tif[*]")
    assert "no series [2]; it has [0] A1 (5, 5, 7), [1] B3" in message
    assert "series [1] (2, 2) differs from [0] (5, 5, 7)" in message


def test_ome_names_the_page_of_each_plane(clstat):
    stack = STACK[:1, :, :1]
    data = "".join(f'<TiffData FirstZ="{z}" IFD="{page}"/>' for z, page in [(2, 0), (0, 1), (1, 2)])
    saved("shuffled.tif", FRAMES[:3], description=ome_xml(stack, "XYCZT", data), **PLAIN)

    names = ome_in_files("set", STACK)
    Path("set.companion.ome").write_text(tifffile.tiffcomment(names[0]))
    pointer = '<OME UUID="urn:uuid:t1"><BinaryOnly MetadataFile="set.companion.ome"/></OME>'
    tifffile.tiffcomment(names[1], pointer)
    shutil.copy(names[0], "renamed.tif")
    whole = np.moveaxis(STACK, 2, -1).reshape(-1, 5, 7, 2)
    assert_frames(clstat, {"shuffled.tif": FRAMES[[1, 2, 0]], names[1]: whole, "renamed.tif": whole})


def test_the_files_of_one_ome_tiff_count_once_and_are_no_outputs(clstat):
    os.mkdir("folder")
    names = ome_in_files("folder/set", STACK)
    for inputs in [["folder"], names]:
        assert clstat.run("reduce", *inputs, "--axis", "t", "--op", "sum", "-o", "out.npy").returncode == 0
        np.testing.assert_array_equal(np.load("out.npy"), STACK.sum(0))
    total = json_lines(clstat.run("stats", *names, "--total", "--json").stdout)[-1]
    assert [channel["sum"] for channel in total["channels"]] == STACK.sum((0, 1, 3, 4)).tolist()
    assert "would overwrite the input" in clstat.error("reduce", names[0], "--axis", 0, "--op", "max", "-o", names[1])


def test_descriptions_that_do_not_fit(clstat):
    imagej = tifffile.tiffcomment(saved("whole.tif", STACK, "TZCYX", imagej=True, truncate=True))
    os.remove(ome_in_files("lost", STACK)[1])
    os.replace(ome_in_files("other", STACK)[1], ome_in_files("mixed", STACK)[1])
    os.mkdir("folder")
    outside = '<TiffData><UUID FileName="../whole.tif">urn:uuid:b</UUID></TiffData>'
    huge = np.broadcast_to(STACK[:1, :1, :1], (2**20, 2**20, 2, 5, 7))
    refused = {
        "lost0.ome.tif": "calls for lost1.ome.tif, which is not in its folder",
        "mixed0.ome.tif": "mixed1.ome.tif belongs to another OME-TIFF",
        write("cut.tif", Path("whole.tif").read_bytes()[:-1]): "truncated",
        write("cut.stk", Path(stk("a.stk", FRAMES, 0)).read_bytes()[:-30]): "truncated",
    }
    for name, description, cause in [
        ("some_pages.tif", imagej, "calls for 12 images, which the file lacks, so its channels cannot be told apart"),
        ("huge.tif", ome_xml(huge, "XYCZT", "<TiffData/>"), "calls for 2199023255552 planes, but plane 4 has no page"),
        ("broken.tif", "<OME><Image></OME>", "is not well formed"),
        ("folder/outside.tif", ome_xml(STACK, "XYCZT", outside, "urn:uuid:a"), "which is not in its folder"),
    ]:
        appended(name, (FRAMES[0], PLAIN | {"description": description}), *[(frame, PLAIN) for frame in FRAMES[1:4]])
        refused[name] = cause
    assert_refused(clstat, refused)

    Image.fromarray(FRAMES[0]).save("one_page.tif", description=imagej)
    assert "so it was passed over" in assert_frames(clstat, {"one_page.tif": FRAMES[:1]})
    assert_frames(clstat, dict.fromkeys(["some_pages.tif", "huge.tif", "broken.tif"], FRAMES[:4]), "--layout", "thw")


def test_a_calibration_of_values_is_not_applied_in_silence(clstat):
    saved("signed.tif", FRAMES, imagej=True, metadata={"axes": "TYX", "cf": 0, "c0": -32768, "c1": 1})
    assert "through a calibration" in assert_frames(clstat, {"signed.tif": FRAMES})
