"""Tables, CSV and JSON, and standard output that fails."""

import csv
import io
import os
import re
from pathlib import Path

import numpy as np
import pytest
from command import save
from reference import noise


def test_table_of_one_image(clstat):
    assert clstat.output("stats", save("a.npy", np.uint8([[[0, 10], [200, 11]]]))) == (
        "a.npy: 2x1, 2 channels of uint8\n"
        "\n"
        "channel       0       1\n"
        "count         2       2\n"
        "sum         200      21\n"
        "abs_sum     200      21\n"
        "sqr_sum   40000     221\n"
        "mean      100.0    10.5\n"
        "stddev    100.0     0.5\n"
        "min           0      10\n"
        "max         200      11\n"
        "min_at   (0, 0)  (0, 0)\n"
        "max_at   (1, 0)  (1, 0)\n"
        "nonzero       1       2\n"
    )


def test_table_of_several_images(clstat):
    files = save("été.npy", np.uint8([100, 100])), save("longer.npy", np.uint8([2, 2]))
    assert clstat.output("stats", *files, "--total") == (
        "file        frame  channel  count  sum   mean  stddev  min  max\n"
        "été.npy         0        0      2  200  100.0     0.0  100  100\n"
        "longer.npy      0        0      2    4    2.0     0.0    2    2\n"
        "            total        0      4  204   51.0    49.0    2  100\n"
    )


def test_csv_holds_what_json_does(clstat):
    arguments = ["stats", save('a, "b"\nc.npy', noise((2, 3, 5, 2), "uint8")), "--total"]
    expected = []
    for record in clstat.json(*arguments):
        for number, channel in enumerate(record.pop("channels")):
            channel["min_x"], channel["min_y"] = channel.pop("min_at")
            channel["max_x"], channel["max_y"] = channel.pop("max_at")
            row = {**record, "channel": number, **channel}
            expected.append({key: "" if value is None else str(value) for key, value in row.items()})
    assert len(expected) == 6
    assert list(csv.DictReader(io.StringIO(clstat.output(*arguments, "--csv")))) == expected


def test_doubles_print_as_python_does(clstat):
    values = [0.1, 1 / 3, 5.0, 1e-4, 9e-5, 1e15, 1e16, 1e23, 5e-324, -1.7976931348623157e308]
    text = clstat.output("stats", save("a.npy", np.reshape(values, (-1, 1, 1, 1))), "--json")
    assert re.findall(r'"mean": ([^,]*),', text) == [repr(value) for value in values]


def test_file_names_in_json(clstat):
    names = ['q"uote\\.npy', "tab\tline\n.npy", "é 日本 🙂 [1].NPY", "-dash.npy"]
    broken = os.fsdecode(b"latin\xe9\xed\xa0\x80")
    for name in [*names, broken]:
        save(name, np.uint8([1]))
    records = clstat.json("stats", *names[:3], f"./{names[3]}", broken)
    assert [record["file"] for record in records] == [*names[:3], f"./{names[3]}", "latin" + 4 * "\ufffd"]


@pytest.mark.parametrize(
    "arguments",
    [
        "stats a.npy",
        "stats a.npy a.npy --json",
        "stats a.npy --csv",
        "compare a.npy a.npy",
        "devices",
        "demo",
        "--version",
        "--help",
    ],
)
def test_full_disk(clstat, arguments):
    save("a.npy", np.uint8([1]))
    with open("/dev/full", "w") as full:
        result = clstat.run(*arguments.split(), stdout=full)
    assert result.returncode == 1
    assert result.stderr.count("cannot write to standard output: No space left on device") == 1


def test_a_long_table_and_its_plot_take_flat_memory(clstat):
    def peak_bytes(frames):
        values = np.full((frames, 4), 7, "u1")
        values[frames // 3] = 200
        values.tofile("a.raw")
        return clstat.peak_bytes("stats", "a.raw", "--raw", "2x2,u8", "--memory-limit", "16M", "--plot", "a.svg")

    # The first run builds the kernels, which takes more than all else.
    peak_bytes(20_000)
    assert peak_bytes(20_000) + (16 << 20) > peak_bytes(200_000)
    heading, *rows = Path("out.txt").read_text().splitlines()
    assert {len(row) for row in rows} == {len(heading)}
    assert [row.split()[1] for row in rows] == list(map(str, range(200_000)))
    assert rows[66_666].split()[2:] == ["0", "4", "800", "200.0", "0.0", "200", "200"]
    plot = Path("a.svg").read_text()
    assert ">200</text>" in plot and len(plot) < 1 << 20


def test_only_a_terminals_table_is_rounded(clstat):
    np.save("thirds.npy", np.array([[0, 0, 1.0]]))
    np.save("large.npy", np.array([[1234567890.25, 1234567890.2501]]))
    assert "0.3333333" in clstat.on_terminal("stats", "thirds.npy").split()
    assert "0.3333333333333333" in clstat.output("stats", "thirds.npy").split()
    assert "0.3333333333333333" in clstat.on_terminal("stats", "thirds.npy", "--csv")
    assert "1234567890" in clstat.on_terminal("stats", "large.npy").split()
    assert "1234567890.25005" in clstat.on_terminal("hist", "large.npy", "--bins", "2").split()
