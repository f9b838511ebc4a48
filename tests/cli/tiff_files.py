"""Writes the kinds of TIFF for which tifffile has no option. The fuzzer's seeds use them too."""

import struct
from pathlib import Path

import numpy as np
import tifffile

BYTE, SHORT, LONG, RATIONAL, DOUBLE = 1, 3, 4, 5, 12
PLAIN = {"photometric": "minisblack", "metadata": None}


def patch(name, offset, contents):
    with open(name, "r+b") as file:
        file.seek(offset)
        file.write(contents)


def tag_of(name, code, page=0):
    with tifffile.TiffFile(name) as file:
        return file.pages[page].tags[code]


def overwrite(name, code, value):
    with tifffile.TiffFile(name, mode="r+") as file:
        file.pages[0].tags[code].overwrite(value)


def stk(name, planes, distance):
    """MetaMorph's: planes 250 ms and `distance` micrometres apart, of pixels 0.5 micrometres wide."""
    table = [(distance, 1, 2460000, 250 * plane, 2460000, 0) for plane in range(len(planes))]
    tags = [(33628, LONG, 8, [0] * 8), (33629, RATIONAL, 3 * len(planes), np.ravel(table).tolist())]
    tifffile.imwrite(name, planes[0], extratags=tags, **PLAIN)
    with open(name, "ab") as file:
        file.write(planes[1:].tobytes())
        end = file.tell()
        file.write(struct.pack("<3I3s5x", 1, 2, 3, b"um"))
    settings = tag_of(name, 33629).offset - 12
    place = struct.unpack_from("<I", Path(name).read_bytes(), settings + 8)[0]
    patch(name, place, struct.pack("<8I", 3, 1, 4, end, 5, end, 6, end + 8))
    patch(name, settings + 4, struct.pack("<I", 4))
    patch(name, settings + 16, struct.pack("<I", len(planes)))
    return name


def lsm(name, stack, compression=None):
    """Zeiss's, of TZCYX with two channels: voxels of 0.5 by 0.5 by 2 micrometres, every 1.5 s."""
    times, slices, channels, height, width = stack.shape
    info = struct.pack("<I9i3d24xH22xd", 0x0400494C, 120, width, height, slices, channels, times, 2, 2, 2,
                       5e-7, 5e-7, 2e-6, 6, 1.5) + struct.pack("<2H", 16, 16)  # fmt: skip
    pages = stack.reshape(-1, channels, height, width)
    with tifffile.TiffWriter(name) as file:
        for index, page in enumerate(pages):
            tags = [(34411, BYTE, len(info), info)] * (index == 0)
            file.write(page, planarconfig="separate", compression=compression, extratags=tags, **PLAIN)
            file.write(np.zeros((3, 2, 2), "u1"), photometric="rgb", planarconfig=2, subfiletype=1, metadata=None)
    with tifffile.TiffFile(name) as file:
        header = file.pages[0].tags[34411]
        tags = [(page.tags[258], page.tags[279]) for page in file.pages[::2]]
    # The format's two flaws: the bits are given by their place, and the counts are of bytes before compression.
    for bits, counts in tags:
        patch(name, bits.valueoffset, struct.pack("<I", header.valueoffset + 120))
        patch(name, counts.valueoffset, np.full(2, pages[0, 0].nbytes, counts.dataformat[-1]).tobytes())
    # With its true number, tifffile would have expected those flaws.
    patch(name, header.offset, struct.pack("<H", 34412))
    return name


def fluoview(name, stack):
    """Olympus's, of CZYX: voxels of 0.5 by 0.5 by 2 micrometres."""
    axes = list(zip([b"X", b"Y", b"Z", b"Ch"], stack.shape[::-1], [0.5, 0.5, 2, 1], strict=True))
    table = b"".join(
        struct.pack("<16sidd64s", axis, size, 0, step, b"\xb5m") for axis, size, step in axes + [(b"", 1, 0)] * 6
    )
    header = bytes(284) + table + bytes(200)
    tags = [(34361, BYTE, len(header), header, True), (34362, DOUBLE, 8, [0] * 8)]
    tifffile.imwrite(name, stack, extratags=tags, **PLAIN)
    return name


def ome_xml(stack, order, data, uuid="", images=1):
    """Of a stack whose axes are those of `order` in reverse."""
    sizes = " ".join(f'Size{axis}="{size}"' for axis, size in zip(order, stack.shape[::-1], strict=True))
    image = f'<Image><Pixels DimensionOrder="{order}" Type="{stack.dtype}" {sizes}>{data}</Pixels></Image>'
    return f'<?xml version="1.0"?><OME {uuid and f"UUID={uuid!r}"}>{image * images}</OME>'


def ome_in_files(stem, stack):
    """TZCYX with a file for each channel. Returns their names."""
    names = [f"{stem}{channel}.ome.tif" for channel in range(stack.shape[2])]
    data = "".join(
        f'<TiffData FirstT="{t}" FirstZ="{z}" FirstC="{c}" IFD="{t * stack.shape[1] + z}">'
        f'<UUID FileName="{Path(names[c]).name}">urn:uuid:{stem[-1]}{c}</UUID></TiffData>'
        for t, z, c in np.ndindex(stack.shape[:3])
    )
    for c, name in enumerate(names):
        xml = ome_xml(stack, "XYCZT", data, f"urn:uuid:{stem[-1]}{c}")
        tifffile.imwrite(name, stack[:, :, c], description=xml, ome=False, **PLAIN)
    return names


def geo_tags(*placement, no_data=None, is_point=False):
    """UTM zone 33 N in metres, placed by pairs of a tag and its numbers."""
    keys = [1, 1, 0, 5, 1024, 0, 1, 1, 1025, 0, 1, 1 + is_point, 1026, 34737, 4, 0, 3072, 0, 1, 32633, 3076, 0, 1, 9001]
    tags = [(34735, SHORT, len(keys), keys), (34737, "s", 0, "UTM|")]
    tags += [(code, DOUBLE, len(numbers), numbers) for code, numbers in placement]
    return tags + [(42113, "s", 0, no_data)] * (no_data is not None)


def with_mask(name, image, is_good, **options):
    """With a reduced copy between the image and its mask."""
    with tifffile.TiffWriter(name) as file:
        file.write(image, metadata=None, **options)
        file.write(np.ones((2, 2), image.dtype), subfiletype=1, metadata=None)
        file.write(is_good, photometric="mask", subfiletype=4, metadata=None)
    return name


def subsampled_ycbcr(name, luma, blue, red):
    """Each square of four pixels shares its colour."""
    height, width = luma.shape
    squares = luma.reshape(height // 2, 2, width // 2, 2).transpose(0, 2, 1, 3).reshape(height // 2, width // 2, 4)
    tifffile.imwrite(name, np.zeros((height, width, 3), "u1"), photometric="ycbcr", subsampling=(1, 1), metadata=None)
    patch(name, tag_of(name, 273).value[0], np.dstack([squares, blue, red]).tobytes())
    overwrite(name, 530, (2, 2))
    return name
