"""Help, wrong usage and the choice of device."""

import csv
import re

import numpy as np
import pytest
from command import save


def test_version(clstat):
    assert re.fullmatch(r"clstat \d+\.\d+\.\d+\n", clstat.output("--version"))


@pytest.mark.parametrize(
    "subcommand", ["", "stats", "compare", "hist", "reduce", "clip", "match", "denoise", "devices", "tune", "demo"]
)
def test_help_has_an_example(clstat, subcommand):
    assert re.search(rf"Examples?:\n  clstat {subcommand}", clstat.output(*subcommand.split(), "--help"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "a subcommand is needed"),
        ("average", "there is no subcommand 'average'; they are stats, compare, hist,"),
        ("stat a.png", "there is no subcommand 'stat'"),
        ("a.png stats b.png", "there is no subcommand 'a.png'"),
        ("--device 0 stats a", "clstat itself has no option --device; a subcommand's options follow its name"),
        ("stats", "FILE is required"),
        ("stats a --colour", "stats has no option --colour"),
        ("stats a --json --csv", "excludes"),
        ("stats a --ignore", "--ignore"),
        ("stats a --ignore 1 --ignore 2", "--ignore"),
        ("stats a --peak 1", "stats has no option --peak"),
        ("compare a", "B is required"),
        ("compare a b third fourth", "'third' is one argument too many"),
        ("compare -- a b third", "'third' is one argument too many"),
        ("demo extra", "extra"),
    ],
)
def test_wrong_usage(clstat, arguments, cause):
    message = clstat.error(*arguments.split(), status=2)
    assert cause in message
    assert "--help" in message


BAD_VALUES = {
    "--roi": ["1,2,3", "1,2,3,4,5", "-1,0,1,1", "0,0,0,1", "0,0,1.5,1", f"0,0,{2**64},1"],
    "--frames": ["a", "1:2:3:4", "::0", "::-1", "1.5"],
    "--ignore": ["none", "1,5", "1e999", "1e-999"],
    "--valid": ["1", "5,1", "nan,1", "1,", "1,2,3"],
    "--nan": ["skip"],
    "--layout": ["whc"],
    "--ddof": ["-1", "0.5", str(2**32)],
    "--peak": ["0", "-1", "inf", "nan"],
}


@pytest.mark.parametrize(("option", "value"), [(o, value) for o, values in BAD_VALUES.items() for value in values])
def test_bad_value(clstat, option, value):
    subcommand = "compare" if option == "--peak" else "stats"
    assert f"{option} is '{value}' but needs " in clstat.error(subcommand, "a", "b", option, value, status=2)


def test_subcommands_can_be_file_names(clstat):
    records = clstat.json("stats", save("demo", np.uint8([1])), save("stats", np.uint8([1])))
    assert [record["file"] for record in records] == ["demo", "stats"]


def test_devices_marks_the_one_in_use(clstat):
    devices = clstat.json("devices")
    assert [device["index"] for device in devices] == list(range(len(devices)))
    (chosen,) = [device for device in devices if device["selected"]]
    (marked,) = [line for line in clstat.output("devices").splitlines() if line.startswith("*")]
    assert chosen["name"] in marked
    rows = csv.DictReader(clstat.output("devices", "--csv").splitlines())
    assert [row["name"] for row in rows] == [device["name"] for device in devices]


def test_device_by_index_or_name(clstat):
    for device in clstat.json("devices"):
        for choice in [device["index"], device["name"].upper()]:
            listed = clstat.json("devices", "--device", choice, env={"CLSTAT_DEVICE": "overridden"})
            assert [entry["name"] for entry in listed if entry["selected"]] == [device["name"]]


SUBCOMMANDS = ["stats a.npy a.npy", "compare a.npy a.npy", "devices", "demo"]


@pytest.mark.parametrize("arguments", SUBCOMMANDS)
def test_unknown_device(clstat, arguments):
    save("a.npy", np.uint8([1]))
    assert "abacus" in clstat.error(*arguments.split(), "--device", "abacus")
    assert "abacus" in clstat.error(*arguments.split(), env={"CLSTAT_DEVICE": "abacus"})


@pytest.mark.parametrize("arguments", SUBCOMMANDS)
def test_no_device(clstat, tmp_path, arguments):
    save("a.npy", np.uint8([1]))
    env = {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": "", "CLSTAT_DEVICE": ""}
    assert clstat.error(*arguments.split(), env=env).count("no OpenCL device") == 1
