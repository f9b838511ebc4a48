"""Reading compressed files and .npz."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
from batch import assert_frames, assert_refused
from command import json_lines, save, write
from reference import noise

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": imagecodecs.zstd_encode}
FRAMES = noise((2, 6, 7), "uint16")


@pytest.fixture(autouse=True)
def needs_libarchive(needs):
    needs("Zstandard")


def npy(array):
    return Path(save("plain", array)).read_bytes()


def flipped(contents, index):
    return contents[:index] + bytes([contents[index] ^ 1]) + contents[index + 1 :]


def test_each_compression_in_one_stream_or_several(clstat):
    plain = npy(FRAMES)
    np.savez("a.npz", a=FRAMES, b=FRAMES[::-1])
    expected = {write("a.npz.gz", gzip.compress(Path("a.npz").read_bytes())) + "[b]": FRAMES[::-1]}
    for extension, pack in PACKERS.items():
        expected[write(f"a.{extension}", pack(plain))] = FRAMES
        expected[write(f"b.{extension}", pack(plain[:150]) + pack(plain[150:]))] = FRAMES
    assert_frames(clstat, expected)
    assert_frames(clstat, {write("dump.xz", lzma.compress(FRAMES.tobytes())): FRAMES}, "--raw", "7x6,u16")


def test_damaged_compressed_files(clstat):
    plain = npy(noise((400, 400), "uint16"))
    causes = {write("twice", gzip.compress(bz2.compress(plain[:200]))): "not an image"}
    for extension, pack in PACKERS.items():
        packed = pack(plain)
        causes[write(f"start.{extension}", packed[:12])] = "truncated"
        causes[write(f"end.{extension}", packed[:-3])] = "truncated"
        causes[write(f"log.{extension}", pack(b"A log\n" * 99))] = "not an image"
        # Zstandard's checksum is optional, and this writer leaves it out.
        if extension != "zst":
            causes[write(f"flipped.{extension}", flipped(packed, len(packed) // 2))] = "damaged"
    assert_refused(clstat, causes)


def test_a_folder_passes_over_what_holds_no_image(clstat):
    os.mkdir("frames")
    write("frames/1.gz", gzip.compress(npy(FRAMES[0])))
    np.savez("frames/2.npz", FRAMES[1])
    # These are still being written.
    write("frames/run.log.gz", gzip.compress(b"A log\n" * 99)[:-9])
    write("frames/run.log.xz", lzma.compress(b"A log\n" * 10**5)[:-9])
    with zipfile.ZipFile("frames/notes.docx", "w") as document:
        document.writestr("text.xml", "<a/>")
    result = clstat.run("stats", "frames", "--json")
    assert result.returncode == 0, result.stderr
    assert "passing over 3 files" in result.stderr
    assert [record["channels"][0]["sum"] for record in json_lines(result.stdout)] == FRAMES.sum((1, 2)).tolist()


def test_members_of_npz(clstat):
    narrow = FRAMES[:, :, :3]
    np.savez("one.npz", FRAMES)
    np.savez_compressed("beside.npz", exposure=1.5, note=np.array([None]), frames=np.asfortranarray(FRAMES), t=[1, 2])
    np.savez_compressed("two.npz", **{"dark": narrow[0], "größe": narrow[1], "t": [1, 2]})
    expected = {"one.npz": FRAMES, "beside.npz": FRAMES, "two.npz[*]": narrow, "two.npz[dark]": narrow[:1]}
    assert_frames(clstat, expected | {f"two.npz[{part}]": narrow[1:] for part in ["größe", "größe.npy", 1]})


def test_bad_npz(clstat):
    np.savez("a.npz", **{"a\x1b[2J": FRAMES, "b": FRAMES[0], "text": ["a"]})
    np.savez("one.npz", FRAMES)
    whole = Path("one.npz").read_bytes()
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<u2", "fortran_order": False, "shape": (10**6, 10**6)})
    for name, member in [("claims.npz", "a.npy"), ("other.zip", "a.txt")]:
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr(member, header.getvalue())
    causes = {
        "a.npz": "choose with brackets after the name: [a?[2J] (2, 6, 7) uint16, [b] (6, 7) uint16",
        "a.npz[c]": "it has no array [c]",
        "a.npz[*]": "one shape and type",
        "a.npz[text]": "type is '<U1'",
        "claims.npz": "fewer values than its shape (1000000, 1000000)",
        "other.zip": "holds no .npy file",
        write("cut.npz", whole[:-30]): "truncated",
        write("flipped.npz", flipped(whole, whole.index(FRAMES.tobytes()))): "CRC",
    }
    assert_refused(clstat, causes)
