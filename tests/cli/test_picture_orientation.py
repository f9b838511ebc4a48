"""Which way is up in pictures and video, and what their pixels are as masks and labels."""

import struct
from pathlib import Path

import numpy as np
from command import ffmpeg, json_lines, save, write
from PIL import Image, ImageOps
from reference import noise


def test_exif(clstat, needs):
    for kind in ["PNG", "JPEG", "WebP", "video"]:
        needs(kind)
    image, expected = Image.fromarray(noise((8, 14, 3), "u1")), {}
    for name, orientation in {"a.jpg": 6, "b.jpg": 0, "a.png": 7, "a.webp": 2, "a.apng": 8}.items():
        exif = Image.Exif()
        exif[274] = orientation
        more = {"save_all": True, "append_images": [image.rotate(180)]} if name == "a.apng" else {}
        image.save(name, exif=exif, **more)
        first = np.asarray(ImageOps.exif_transpose(Image.open(name)))
        expected[name] = [first, first[::-1, ::-1]] if more else [first]
    clstat.assert_reads_all(expected)


def test_display_matrix(clstat, needs):
    needs("video")
    (stored,) = frames = noise((1, 8, 14), "u1")
    ffmpeg(*f"-f rawvideo -s 14x8 -pix_fmt gray -i {write('raw', frames.tobytes())} -c:v png a.mov".split())
    before, _, after = Path("a.mov").read_bytes().rpartition(struct.pack(">5i", 1 << 16, 0, 0, 0, 1 << 16))
    # A player shows (x, y) at (ax + cy, bx + dy).
    shown = {
        (-1, 0, 0, 1): stored[:, ::-1],
        (-1, 0, 0, -1): stored[::-1, ::-1],
        (1, 0, 0, -1): stored[::-1],
        (0, 1, 1, 0): stored.T,
        (0, 1, -1, 0): np.rot90(stored, -1),
        (0, -1, -1, 0): stored[::-1, ::-1].T,
        (0, -1, 1, 0): np.rot90(stored),
        (1, 1, -1, 1): stored,
    }
    expected = {}
    for i, ((a, b, c, d), image) in enumerate(shown.items()):
        expected[write(f"{i}.mov", before + struct.pack(">5i", a << 16, b << 16, 0, c << 16, d << 16) + after)] = [
            image
        ]
    assert "7.mov: its rotation is no multiple of 90 degrees" in clstat.assert_reads_all(expected)


def test_masks_show_and_labels_index(clstat, needs):
    needs("video")
    indices = noise((8, 14), "u1") % 3
    palette = Image.fromarray(indices)
    palette.putpalette([255, 255, 255, 0, 0, 0, 200, 0, 0])
    palette.save("palette.bmp")
    palette.save("palette.gif", transparency=1, optimize=False)
    Image.fromarray(noise((8, 14), "u1") % 2 == 0).save("bits.pbm")
    white = np.asarray(Image.open("bits.pbm"))

    def counts(labels, mask):
        output = clstat.output("stats", save("a.npy", indices), "--labels", labels, "--mask", mask, "--json")
        return [record["channels"][0]["count"] for record in json_lines(output)]

    assert counts("palette.bmp", "bits.pbm") == counts("palette.gif", "bits.pbm") == list(np.bincount(indices[white]))
    assert counts("bits.pbm", "palette.bmp") == list(np.bincount(white[indices != 1]))
