"""Reading .npy files."""

import struct

import numpy as np
import pytest
from command import save, write
from reference import channels_of, noise, statistics


def with_header(text, data=b""):
    return write("a.npy", b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text.encode() + data)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_versions(clstat, version):
    image = noise((3, 7), "uint8")
    with open("a.npy", "wb") as file:
        np.lib.format.write_array(file, image, (version, 0))
    assert channels_of(clstat.json("stats", "a.npy")) == [statistics(image)]


@pytest.mark.parametrize("code", ["u2", "i2", "u4", "i4", "f2", "f4", "f8"])
def test_big_endian(clstat, code):
    image = noise((3, 7), code)
    assert channels_of(clstat.json("stats", save("a.npy", image.astype(f">{code}")))) == [statistics(image)]


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(
    ("shape", "options", "frames"),
    [
        ((), [], (1, 1, 1, 1)),
        ((7,), [], (1, 1, 7, 1)),
        ((7, 3), [], (1, 7, 3, 1)),
        ((7, 3), ["--layout", "thw"], (1, 7, 3, 1)),
        ((2, 7, 4), [], (1, 2, 7, 4)),
        ((2, 7, 4), ["--layout", "hwc"], (1, 2, 7, 4)),
        ((2, 7, 4), ["--layout", "thw"], (2, 7, 4, 1)),
        ((2, 7, 5), [], (2, 7, 5, 1)),
        ((2, 7, 5, 3), [], (2, 7, 5, 3)),
        ((2, 3, 4, 7, 5), [], (24, 7, 5, 1)),
    ],
    ids=str,
)
def test_dimensions(clstat, order, shape, options, frames):
    array = np.array(noise(shape, "uint16"), order=order)
    records = clstat.json("stats", save("a.npy", array), *options)
    assert {(record["height"], record["width"]) for record in records} == {frames[1:3]}
    assert channels_of(records) == [statistics(frame) for frame in array.reshape(frames)]


def test_bool(clstat):
    (record,) = clstat.json("stats", save("a.npy", np.uint8([[0, 1, 255]]).view(bool)))
    assert (record["dtype"], record["channels"]) == ("bool", statistics(np.uint8([[0, 1, 1]])))


@pytest.mark.parametrize(
    ("dtype", "values", "read_as"),
    [
        ("<i8", [-(2**31), 2**31 - 1], "int32"),
        (">i8", [-5, 7], "int32"),
        ("<i8", [3, 2**32 - 1], "uint32"),
        ("<u8", [3, 2**31], "uint32"),
        ("<i8", [-1, 2**31], "float64"),
        ("<i8", [-(2**63), 2**53 - 1], "float64"),
        (">u8", [1, 2**64 - 2048], "float64"),
    ],
)
def test_64_bit_integers(clstat, dtype, values, read_as):
    array = np.asfortranarray(np.array([values, [0, 1]], dtype))
    (record,) = clstat.json("stats", save("a.npy", array))
    assert (record["dtype"], record["channels"]) == (array.dtype.name, statistics(array.astype(read_as)))


@pytest.mark.parametrize(("dtype", "value"), [("int64", -(2**53) - 1), ("int64", 2**63 - 1), ("uint64", 2**64 - 1)])
def test_64_bit_integer_that_would_be_rounded(clstat, dtype, value):
    array = np.zeros(100_000, dtype)
    array[-1] = value
    assert f"a.npy: the {dtype} value {value} does not convert without loss" in clstat.error(
        "stats", save("a.npy", array)
    )


def test_header_of_another_writer(clstat):
    name = with_header('{"shape":(1L,2L),"fortran_order":False,"descr":"u1"}', b"\3\4")
    assert channels_of(clstat.json("stats", name)) == [statistics(np.uint8([[3, 4]]))]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros(0), "shape (0,) holds no values"),
        (np.zeros((4, 0, 3)), "shape (4, 0, 3) holds no values"),
        (np.zeros(2, "<c8"), "type is '<c8'"),
        (np.array(["text"], "<U4"), "type is '<U4'"),
        (np.array([None]), "type is '|O'"),
        (np.zeros(2, "u1,f4"), "holds records"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_array_that_is_no_image(clstat, array, cause):
    assert cause in clstat.error("stats", save("a.npy", array))


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ("(100000, 100000, 100)", "its header calls for 1000000000"),
        (f"({2**32}, {2**32})", "its header calls for 2^64 or more"),
        (f"({2**64},)", "expected a size"),
        ("(-1,)", "expected a size"),
        ("(1, 2", "expected a size"),
        ("3", 'expected "("'),
        ("(1,), 'shape': (1,)", "once each"),
    ],
)
def test_bad_shape(clstat, shape, cause):
    name = with_header(f"{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}}}", b"data")
    assert cause in clstat.error("stats", name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", '"{"'), ("{'descr': '|u1'}", "the key 'fortran_order'"), ("{'descr", "a closing quote")],
)
def test_damaged_header(clstat, text, cause):
    assert f"a.npy: the .npy header is damaged: expected {cause}" in clstat.error("stats", with_header(text, b"data"))


def test_unknown_version(clstat):
    assert "version 4 of the .npy format" in clstat.error("stats", write("a.npy", b"\x93NUMPY\4\0" + bytes(20)))
