"""The formats that results are written in, and what a failure leaves behind."""

import csv
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import tifffile
from astropy.io import fits
from command import cases, save, write
from PIL import Image
from reference import noise


@pytest.mark.parametrize("dtype", cases(["u2"], ["u1", "i1", "u4", "f2", "f8"]))
def test_tiff_and_fits_hold_every_type(clstat, needs, dtype):
    needs("TIFF")
    frames = noise((2, 5, 6, 1), dtype)
    for name, read in [("out.TIFF", tifffile.imread), ("out.fits", fits.getdata)]:
        result = clstat.run("reduce", save("a.npy", frames), "--axis", 3, "--op", "max", "-o", name)
        is_widened = dtype == "f2" and name == "out.fits"
        assert (result.returncode, "became float32" in result.stderr) == (0, is_widened)
        assert read(name).dtype.name == ("float32" if is_widened else frames.dtype.name)
        np.testing.assert_array_equal(read(name), frames[..., 0])


def test_channels(clstat, needs):
    needs("TIFF")
    frames = noise((2, 5, 6, 3), "u2")
    arguments = ["reduce", save("a.npy", frames), "--axis", 0, "--op", "sum", "-o"]
    clstat.output(*arguments, "out.tif")
    np.testing.assert_array_equal(tifffile.imread("out.tif"), frames.sum(0), strict=True)
    assert "each of the 3 became a plane" in clstat.run(*arguments, "out.fits").stderr
    np.testing.assert_array_equal(fits.getdata("out.fits"), np.moveaxis(frames.sum(0), 2, 0))


def test_sequences_have_the_numbers_of_the_input(clstat, needs):
    needs("PNG")
    frames = noise((7, 5, 6), "u2")
    arguments = [save("a.npy", frames), "--frames", "2::3"]
    records = clstat.json("denoise", *arguments, "--patch", 1, "--window", 1, "--sigma", 1e-6, "-o", "d%02d.png")
    assert [record["frame"] for record in records] == [2, 5]
    records = clstat.json("clip", *arguments, "--per-frame", "--rejected", "r%d.png")
    assert [record["frame"] for record in records] == [2, 5]
    assert sorted(os.listdir()) == ["a.npy", "d02.png", "d05.png", "r2.png", "r5.png"]
    np.testing.assert_array_equal(Image.open("d05.png"), frames[5])


@pytest.mark.parametrize("name", ["out.npy", "out.tif", "out.fits", "out.h5", "out%d.png", "out.mkv"])
def test_full_disk_leaves_the_earlier_file(clstat, needs, name):
    needs("TIFF")
    needs("video")
    earlier = Path(write(name.replace("%d", "249"), b"earlier"))
    arguments = ["denoise", save("a.npy", noise((250, 5, 6), "u2")), "--patch", "1", "--window", "1", "--json"]
    arguments += ["--sigma", "1.23456789e-6", "-o", name]
    # A small pipe holds the command up, so that the disk fills only after the driver has written its own files.
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "pipesize": 4096, "bufsize": 0}
    with subprocess.Popen([clstat.binary, *arguments], **pipes) as process:
        for _ in range(3):
            process.stdout.readline()
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (50, 50))
        message = process.communicate()[1].decode()
    assert process.returncode == 1
    assert f"{earlier.suffix}: cannot write the file: File too large" in message
    assert earlier.read_bytes() == b"earlier"
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    "arguments",
    [
        ["clip", "--grid", "2,2", "--csv", "-o", "out.npy"],
        ["denoise", "--patch", "1", "--window", "1", "--json", "-o", "out.npy"],
        ["stats", "--csv", "--plot", "out.svg"],
    ],
)
def test_files_are_written_though_nobody_reads_the_output(clstat, arguments):
    command, *options, name = arguments
    source = save("a.npy", noise((3, 5, 6), "u2"))
    assert clstat.run(command, source, *options, name).returncode == 0
    expected = Path(name).read_bytes()
    Path(name).unlink()
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        assert clstat.run(command, source, *options, name, stdout=closed).returncode == 0
        assert clstat.run("stats", source, stdout=closed).returncode == -signal.SIGPIPE
    assert Path(name).read_bytes() == expected


def test_interruption_leaves_the_earlier_file(clstat):
    write("out.npy", b"earlier")
    # Nobody reads what it prints, so it cannot finish.
    arguments = ["hist", save("a.npy", noise((500, 5, 6), "u2")), "--json", "-o", "out.npy"]
    # A shell's background jobs start with the signal ignored.
    command = ["env", "--default-signal=INT", clstat.binary, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        assert len(os.listdir()) == 3
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert (sorted(os.listdir()), Path("out.npy").read_bytes()) == (["a.npy", "out.npy"], b"earlier")


def test_names_stay_text_in_a_spreadsheet(clstat):
    names = ['=HYPERLINK("a","b")', "+1", "-1", "@a", "a=1"]
    for name in names:
        save(name, np.int16([-3]))
    rows = list(csv.DictReader(clstat.output("stats", "--csv", "--", *names).splitlines()))
    assert [row["file"] for row in rows] == ["'" + name for name in names[:4]] + ["a=1"]
    assert rows[0]["sum"] == "-3"


def test_progress_shows_only_on_a_terminal(clstat):
    os.mkfifo("slow")
    name = save("a.npy", noise((5, 6), "u2"))

    def run(stderr):
        with subprocess.Popen([clstat.binary, "stats", "slow", name], stdout=subprocess.PIPE, stderr=stderr) as process:
            with open("slow", "wb") as pipe:
                time.sleep(0.6)
                pipe.write(Path(name).read_bytes())
            return process.communicate()

    terminal, other_end = os.openpty()
    shown = run(other_end)[0]
    os.close(other_end)
    status = os.read(terminal, 4096)
    os.close(terminal)
    # The first of two files is read but not yet measured. Which later updates show depends on the machine's speed.
    assert status.startswith(b"\rmeasuring [######..................] 25%, about ")
    assert status.endswith(b"\r\x1b[K")
    assert run(subprocess.PIPE) == (shown, b"")
