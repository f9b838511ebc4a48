"""Writes small valid inputs for clstat_fuzz, into a folder for each group of formats."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import fabio
import h5py
import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
import tiff_files

VALUES = np.arange(72).reshape(2, 3, 4, 3)
STACK = np.arange(120, dtype="u2").reshape(2, 2, 2, 3, 5)


def write_each(stem: str, all_contents: list[bytes]) -> None:
    for index, contents in enumerate(all_contents):
        Path(f"{stem}_{index}").write_bytes(contents)


def with_part(name: str, part: str) -> None:
    Path(f"part_of_{name}").write_bytes(f"--part {part}\n".encode() + Path(name).read_bytes())


def arrays() -> None:
    for dtype in ["?", "u1", ">i2", "f4", "i8", ">u8"]:
        np.save(f"c_{dtype[-2:]}", VALUES.astype(dtype))
        np.save(f"fortran_{dtype[-2:]}", np.asfortranarray(VALUES[0].astype(dtype)))
    np.savez("arrays", a=VALUES, b=VALUES)
    np.savez_compressed("packed", a=VALUES, t=[1, 2])
    with_part("arrays.npz", "*")
    write_each("packed", [compress(b"P5 2 1 255 ab") for compress in (gzip.compress, bz2.compress, lzma.compress)])
    write_each(
        "text",
        [
            b"P1 3 2 010 1 1 0",
            b"P2\n# note\n2 2 300\n1 2 3 300\nP2 2 2 300 4 5 6 7",
            b"P3 1 2 9 1 2 3 4 5 6",
            b"P4 9 2\nabcd",
            b"P5 2 1 65535\r\nabcd",
            b"P6 1 1 255 abc",
            b"P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\nabcd",
            b"Pf\n1 2\n-1.0\nabcdefgh",
            b"--raw 2x2,u16be,6,1\n" + bytes(13),
            b"--raw 4x2,nv12-rgb\n" + bytes(24),
            b"--raw 2x2,nv12-uv,3\n" + bytes(9),
            b"--raw 1x1,int64x2\n" + bytes(16),
            b"--name frame7_%03d.png\nFrame07_2.png",
        ],
    )


def cbf() -> None:
    header = {"_array_data.header_convention": "PILATUS_1.2", "_array_data.header_contents": "# Detector: PILATUS 1M"}
    fabio.cbfimage.CbfImage(data=VALUES.reshape(8, 9).astype("i4") * 999 - 1, header=header).write("a.cbf")


def hdf5() -> None:
    with h5py.File("nexus.h5", "w") as file:
        group = file.create_group("entry/data")
        file["entry"].attrs["NX_class"] = "NXentry"
        group.attrs.update(NX_class="NXdata", signal="data", axes=["t", "y", "x"])
        group.create_dataset("data", data=STACK[0, 0], chunks=(1, 2, 5), compression="gzip").attrs["_FillValue"] = 3
        group["t"] = [0.0, 2.0]
    with h5py.File("virtual.h5", "w") as file:
        file["frame"] = STACK[0, 0, 0]
        layout = h5py.VirtualLayout((2, 3, 5), "u2")
        layout[0] = h5py.VirtualSource(".", "frame", (3, 5))
        file.create_virtual_dataset("stack", layout)
    with_part("virtual.h5", "stack")


def fits_files() -> None:
    def contents(*parts: fits.ImageHDU) -> bytes:
        file = io.BytesIO()
        fits.HDUList(list(parts)).writeto(file, checksum=True)
        return file.getvalue()

    scaled = fits.PrimaryHDU(VALUES.astype("i2"))
    scaled.header.update(BSCALE=0.5, BZERO=3, BLANK=7, EXPTIME=60, BUNIT="adu", DATASEC="[1:3,2:4]", LTV1=2, LTM1_1=1)
    sky = fits.PrimaryHDU(VALUES[0].astype("f4"))
    sky.header.update(CTYPE1="RA---TAN-SIP", CTYPE2="DEC--TAN-SIP", CTYPE3="FREQ", CRPIX1=2, CRVAL1=10, CDELT3=5)
    sky.header.update(CD1_1=0.1, CD1_2=0.2, CD2_2=0.1, A_ORDER=2, A_1_1=1e-3, B_ORDER=2, PV2_1=1, CROTA2A=30, PC1_2B=1)
    mask = fits.ImageHDU((VALUES[0] % 2).astype("u1"), name="MASK")
    extension = fits.ImageHDU(VALUES[0].astype("u2"), name="SCI", ver=2)
    write_each(
        "fits",
        [
            contents(scaled),
            contents(sky, mask),
            b"--part SCI,*\n" + contents(fits.PrimaryHDU(), extension),
            *(
                contents(fits.PrimaryHDU(), fits.CompImageHDU(VALUES.reshape(8, 9).astype("i2"), compression_type=way))
                for way in ["GZIP_1", "RICE_1", "HCOMPRESS_1", "PLIO_1", "NOCOMPRESS"]
            ),
        ],
    )


def pictures() -> None:
    frames = [Image.fromarray(frame) for frame in VALUES.astype("u1")]
    exif = Image.Exif()
    exif[274] = 6
    for extension in ["jpg", "png", "webp"]:
        frames[0].save(f"still.{extension}", exif=exif)
    for extension in ["mpo", "png", "webp", "gif"]:
        frames[0].save(f"frames.{extension}", save_all=True, append_images=frames[1:])
    for extension in ["bmp", "tga", "jp2", "pcx", "sgi"]:
        frames[0].save(f"still.{extension}")
    frames[0].convert("P").save("palette.png")
    write_each("mjpeg", [Path("still.jpg").read_bytes() * 2])
    with_part("frames.mpo", "*")


def video() -> None:
    source = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-f", "lavfi", "-i", "testsrc=s=16x16:r=2:d=1"]
    for name, codec in {"a.mkv": "ffv1", "a.avi": "mjpeg", "a.mp4": "libx264", "a.ts": "mpeg2video"}.items():
        subprocess.run([*source, "-c:v", codec, name], check=True)
    for name, pixels in {"a.nut": "gray12be", "a.y4m": "yuv420p", "a.exr": "gbrpf32le", "a.dpx": "gbrp10"}.items():
        subprocess.run([*source, "-pix_fmt", pixels, "-frames:v", "1", name], check=True)
    unknown_tags = "mpeg2_metadata=colour_primaries=205:transfer_characteristics=205:matrix_coefficients=205"
    subprocess.run([*source, "-c:v", "mpeg2video", "-bsf:v", unknown_tags, "tags.ts"], check=True)


def tiff() -> None:
    for index, (dtype, options) in enumerate(
        [
            ("u2", {"byteorder": ">", "rowsperstrip": 2}),
            ("u1", {"tile": (16, 16), "compression": "packbits"}),
            ("i8", {"bigtiff": True, "planarconfig": "separate", "compression": "zlib"}),
            ("u2", {"bitspersample": 12}),
            ("u1", {"truncate": True}),
            ("u1", {"compression": "jpeg"}),
            ("u1", {"photometric": "cielab"}),
            ("u1", {"volumetric": True, "tile": (2, 16, 16), "compression": "lzw"}),
        ]
    ):
        tifffile.imwrite(f"{index}.tif", VALUES.astype(dtype), **{"photometric": "rgb", **options})
    image, plain = STACK[0, 0, 0], tiff_files.PLAIN
    calibration = {"axes": "TZCYX", "unit": "um", "spacing": 2, "finterval": 1, "xorigin": 1}
    tifffile.imwrite("imagej.tif", STACK, imagej=True, truncate=True, resolution=(2, 2), metadata=calibration)
    tifffile.imwrite("columns.tif", STACK[0, 0], photometric="minisblack", metadata={"axes": "YXC"})
    with tifffile.TiffWriter("two.ome.tif") as file:
        file.write(STACK[0], photometric="minisblack", metadata={"axes": "HCYX", "Name": "a", "PhysicalSizeX": 2})
        file.write(image)
    with_part("two.ome.tif", "a,*")
    placements = [(33550, [1, 2, 0]), (33922, [0, 0, 0, 5, 6, 0]), (34264, list(range(16)))]
    tiles = {"shape": (16, 32), "dtype": "u2", "tile": (16, 16), "compression": "zlib"}
    tags = tiff_files.geo_tags(*placements, no_data="-9999")
    tifffile.imwrite("geo.tif", iter([np.ones((16, 16), "u2"), None]), extratags=[*tags, (274, 3, 1, 6)], **tiles)
    tifffile.imwrite("a.gel", image, extratags=[(33445, 4, 1, 2), (33446, 5, 1, (1, 64))], **plain)
    tifffile.imwrite("scan.tif", STACK[0], software="SI.hChannels.channelSave = [1;2]\n", **plain)
    tifffile.imwrite("palette.tif", image.astype("u1"), colormap=np.zeros((3, 256), "u2"))
    Image.fromarray(image > 7).save("fax.tif", compression="group4")
    tiff_files.stk("a.stk", STACK[0, 0], 2)
    tiff_files.lsm("a.lsm", STACK[:1], "lzw")
    tiff_files.fluoview("fluoview.tif", STACK[0])
    tiff_files.with_mask("mask.tif", image, image > 7)
    tiff_files.subsampled_ycbcr("ycbcr.tif", np.ones((2, 4), "u1"), np.ones((1, 2), "u1"), np.ones((1, 2), "u1"))
    tiff_files.ome_in_files("set", STACK[:1])


GROUPS: dict[str, Callable[[], None]] = {
    "arrays": arrays,
    "cbf": cbf,
    "fits": fits_files,
    "hdf5": hdf5,
    "pictures": pictures,
    "tiff": tiff,
    "video": video,
}

corpus = Path(sys.argv[1]).resolve()
for group, write_seeds in GROUPS.items():
    (corpus / group).mkdir(parents=True, exist_ok=True)
    os.chdir(corpus / group)
    write_seeds()
