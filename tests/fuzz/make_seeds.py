"""Writes small valid inputs for clstat_fuzz into a folder."""

import gzip
import io
import sys
from pathlib import Path

import numpy as np
import tifffile
from astropy.io import fits

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
values = np.arange(72).reshape(2, 3, 4, 3)

for dtype in ["?", "u1", ">i2", "f4", "i8", ">u8"]:
    np.save(folder / f"c_{dtype[-2:]}", values.astype(dtype))
    np.save(folder / f"fortran_{dtype[-2:]}", np.asfortranarray(values[0].astype(dtype)))
np.savez(folder / "arrays", a=values, b=values)
np.savez_compressed(folder / "packed", a=values, t=[1, 2])

for index, (dtype, options) in enumerate(
    [
        ("u2", {"byteorder": ">", "rowsperstrip": 2}),
        ("u1", {"tile": (16, 16), "compression": "packbits"}),
        ("i8", {"bigtiff": True, "planarconfig": "separate", "compression": "zlib"}),
        ("u2", {"bitspersample": 12}),
        ("u1", {"imagej": True, "truncate": True}),
    ]
):
    tifffile.imwrite(folder / f"{index}.tif", values.astype(dtype), photometric="rgb", **options)


def fits_file(*parts):
    contents = io.BytesIO()
    fits.HDUList(list(parts)).writeto(contents)
    return contents.getvalue()


scaled = fits.PrimaryHDU(values.astype("i2"))
scaled.header.update(BSCALE=0.5, BZERO=3, BLANK=7)
extension = fits.ImageHDU(values[0].astype("u2"), name="SCI", ver=2)

for index, contents in enumerate(
    [
        fits_file(scaled),
        gzip.compress(b"P5 2 1 255 ab"),
        b"--part SCI,*\n" + fits_file(fits.PrimaryHDU(), extension),
        *(
            fits_file(fits.PrimaryHDU(), fits.CompImageHDU(values.reshape(8, 9).astype("i2"), compression_type=method))
            for method in ["GZIP_1", "RICE_1", "HCOMPRESS_1", "PLIO_1"]
        ),
        b"P1 3 2 010 1 1 0",
        b"P2\n# note\n2 2 300\n1 2 3 300\nP2 2 2 300 4 5 6 7",
        b"P3 1 2 9 1 2 3 4 5 6",
        b"P4 9 2\nabcd",
        b"P5 2 1 65535\r\nabcd",
        b"P6 1 1 255 abc",
        b"P7\nWIDTH 1\nHEIGHT 2\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\nabcd",
        b"Pf 1 2 -1.0\nabcdefgh",
        # The markers of two JPEG pictures, with an orientation and a count of pictures.
        2 * b"\xff\xd8\xff\xe1\0\x1eExif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0"
        + b"\xff\xe2\0\x1cMPF\0MM\0*\0\0\0\x08\0\1\xb0\1\0\4\0\0\0\1\0\0\0\2"
        + b"\xff\xc0\0\x08\x08\0\1\0\1\1\xff\xd9",
        b"--raw 2x2,u16be,6,1\n" + bytes(13),
        b"--raw 4x2,nv12-rgb\n" + bytes(24),
        b"--raw 2x2,nv12-uv,3\n" + bytes(9),
        b"--raw 1x1,int64x2\n" + bytes(16),
        b"--name frame7_%03d.png\nFrame07_2.png",
    ]
):
    (folder / f"text_{index}").write_bytes(contents)
