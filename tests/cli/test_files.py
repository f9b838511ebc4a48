"""What all formats share: recognition, pipes and files that cannot be read."""

import io
import os
import subprocess

import numpy as np
import pytest
from command import json_lines, save, write
from PIL import Image
from reference import channels_of, noise, statistics

IMAGE = noise((9, 14), "uint8")
FORMATS = ["PNG", "JPEG", "PPM", "NumPy"]


def encode(name):
    contents = io.BytesIO()
    if name == "NumPy":
        np.save(contents, IMAGE)
    else:
        Image.fromarray(IMAGE).save(contents, name)
    return contents.getvalue()


def test_format_is_chosen_by_content(clstat):
    records = clstat.json("stats", write("a.png", encode("NumPy")), write("b.npy", encode("PPM")))
    assert channels_of(records) == [statistics(IMAGE)] * 2


def test_pipe(clstat):
    with subprocess.Popen(["cat", save("a.npy", IMAGE)], stdout=subprocess.PIPE) as source:
        assert channels_of(clstat.json("stats", "/dev/stdin", stdin=source.stdout)) == [statistics(IMAGE)]


@pytest.mark.parametrize("name", ["PNG", "JPEG"])
def test_optional_reader_works_or_names_its_option(clstat, name):
    write("a", encode(name))
    if name in clstat.output("stats", "--help"):
        assert clstat.json("stats", "a")[0]["width"] == 14
    else:
        assert f"built without {name} support; rebuild with {name.lower()}=1" in clstat.error("stats", "a")


def test_things_that_are_no_files(clstat):
    os.mkdir("folder")
    assert clstat.error("stats", "missing.png", "folder", "/dev/null", write("empty.png", b"")).splitlines()[-4:] == [
        "clstat: missing.png: cannot open the file: No such file or directory",
        "clstat: folder: the folder holds no image",
        "clstat: /dev/null: this is a device; a file is needed",
        "clstat: empty.png: the file is empty",
    ]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"<html>Not found</html>", "this is not an image in a known format; this build reads "),
        (b"\0\0\0\x18ftypheic", "this is a HEIF or AVIF file"),
    ],
)
def test_other_formats_are_named(clstat, contents, cause):
    assert f"a.png: {cause}" in clstat.error("stats", write("a.png", contents))


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("TIFF", b"II*\0\x08\0\0\0"),
        ("TIFF", b"MM\0+\0\x08\0\0"),
        ("FITS", b"SIMPLE  =                    T"),
        ("video", b"\0\0\0\x20ftypisom"),
        ("video", b"RIFF\0\0\0\0AVI LIST"),
    ],
)
def test_a_signature_alone_is_a_truncated_file(clstat, needs, name, start):
    needs(name)
    message = clstat.error("stats", write("a.png", start))
    assert name in message
    assert "truncated" in message


@pytest.mark.parametrize("name", FORMATS)
def test_every_truncation_is_reported(clstat, needs, name):
    needs(name)
    contents = encode(name)
    files = [write(f"{size}", contents[:size]) for size in range(6, len(contents))]
    lines = [line for line in clstat.error("stats", *files).splitlines() if line.startswith("clstat: ")]
    assert [line.split(": ")[1] for line in lines] == files
    assert [line for line in lines if "truncated" not in line] == []


@pytest.mark.parametrize("name", FORMATS)
def test_every_damaged_byte_gives_a_result_or_a_message(clstat, needs, name):
    needs(name)
    contents = encode(name)
    files = [write(f"{i}", contents[:i] + bytes([byte ^ 0x55]) + contents[i + 1 :]) for i, byte in enumerate(contents)]
    result = clstat.run("stats", *files, "--json")
    assert result.returncode == 1
    read = [record["file"] for record in json_lines(result.stdout)]
    refused = [line.split(": ")[1] for line in result.stderr.splitlines() if line.startswith("clstat: ")]
    assert sorted(read + refused) == sorted(files)
