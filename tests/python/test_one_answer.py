"""The table of questions that have one answer, through Python, Dask and the command; and the same of random data."""

import json
import os
import subprocess
from pathlib import Path

import clstat
import dask
import dask.array as da
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_array_equal, assert_equal
from support import IS_FULL, chunkings, types

ROOT = Path(__file__).resolve().parents[2]
ROWS = [
    row
    for row in (ROOT / "tests/datasets/one_answer.inc").read_text().splitlines()
    if "|" in row and not row.startswith("#")
]

pytestmark = pytest.mark.filterwarnings("ignore:none of .* values can lie")


def number(text):
    return int(text) if text.lstrip("-").isdigit() else float(text)


def words_of(text):
    return {name: value for name, _, value in (word.partition("=") for word in text.split())}


def array_of(dtype, runs, question):
    values = [number(run.partition("*")[0]) for run in runs.split() for _ in range(int(run.partition("*")[2] or 1))]
    array = np.array(values, "u1").view(bool) if dtype == "bool" else np.array(values, dtype)
    return np.repeat(array[:, None, None], 5, axis=2) if "lines" in question else array


def in_python(a, question):
    options = {name: question[name] for name in ("center", "spread") if name in question}
    if "ignore" in question:
        options["ignore_value"] = number(question["ignore"])
    if "valid" in question:
        options["valid_range"] = tuple(map(number, question["valid"].split(",")))
    for name in question.keys() & {"offset", "scale", "weights"}:
        options[name] = "median" if question[name] == "median" else [number(question[name])] * len(a)
    axis = 0 if "lines" in question else None
    if "hist" in question:
        return {"counts": np.asarray(clstat.histogram(a, int(question["bins"]), **options)[0])}
    if "median" in question:
        return {"median": np.asarray(clstat.median(a, axis, **options))}
    (found,) = dask.compute((clstat.sigma_clip if "clip" in question else clstat.statistics)(a, axis=axis, **options))
    return {name: getattr(found, name) for name in ("count", "mean", "std")}


def by_dask(a, question):
    return in_python(da.from_array(a, (2 if len(a) < 20 else 30, 1, 3)[: a.ndim]), question)


def command(*arguments):
    binary = Path(os.environ.get("CLSTAT_BIN", ROOT / "build/bin/clstat"))
    if not binary.is_file():
        pytest.skip(f"{binary} does not exist; run `scons clstat`, or set CLSTAT_BIN")
    result = subprocess.run([binary, *arguments], capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout


def by_command(a, question, *options):
    np.save("a.npy", a)
    options += tuple(
        f"--{name}={','.join([value] * len(a)) if name in ('offset', 'weights') else value}"
        for name, value in question.items()
        if value
    )
    if "hist" in question:
        return {"counts": json.loads(command("hist", "a.npy", "--json", *options))["counts"][0]}
    if "lines" in question and "clip" in question:
        # Given no method, the command would judge a few frames by combine's rule.
        options += () if question.keys() & {"center", "spread"} else ("--center=mean",)
        command("clip", "a.npy", "--axis=0", "-o", "mean.npy", "--stddev=std.npy", "--count=count.npy", *options)
        return {name: np.load(f"{name}.npy") for name in ("count", "mean", "std")}
    if "lines" in question:
        operations = {"median": "median"} if "median" in question else {"mean": "mean", "std": "stddev"}
        for name, operation in operations.items():
            command("reduce", "a.npy", "--axis=0", f"--op={operation}", "-o", f"{name}.npy", *options)
        return {name: np.load(f"{name}.npy") for name in operations}
    more = ["--percentiles=50"] if "median" in question else []
    (found,) = json.loads(command("clip" if "clip" in question else "stats", "a.npy", "--json", *more, *options))[
        "channels"
    ]
    return found | {"std": found["stddev"]} | ({"median": found["percentiles"][0]} if more else {})


def by_command_in_pieces(a, question):
    """Copies of each value change only the counts. Corrections need whole lines, so those get more lines."""
    if question.keys() & {"offset", "weights"}:
        return by_command(np.repeat(a, 60, axis=2), question, "--memory-limit=1K")
    copies = 1500 // (len(a) * a.itemsize) + 1
    found = by_command(np.repeat(a, copies, axis=0), question, "--memory-limit=1K")
    return {name: np.divide(value, copies) if name.startswith("count") else value for name, value in found.items()}


@pytest.mark.parametrize("route", [in_python, by_dask, by_command, by_command_in_pieces])
@pytest.mark.parametrize("row", ROWS, ids=lambda row: " ".join(row.split())[:70])
def test_table(row, route, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dtype, runs, question, answer = row.split("|")
    found = route(array_of(dtype.strip(), runs, words_of(question)), words_of(question))
    for name, text in words_of(answer).items():
        expected = np.array([float(one) for one in text.lstrip("~").split(",")])
        assert np.all(np.abs(found[name] - expected) <= (1e-6 * expected if "~" in text else 0)), (name, found[name])


@st.composite
def problems(draw):
    """An array, the same in chunks, and a selection whose numbers are typed as a user would."""
    dtype = np.dtype(draw(st.sampled_from([*types("u1", "f4", "f8"), "i8"])))
    if dtype.kind == "f":
        elements = st.one_of(hnp.from_dtype(dtype), st.integers(-30, 30).map(lambda n: float(dtype.type(n / 10))))
    else:
        ends = max(np.iinfo(dtype).min, -(2**53)), min(np.iinfo(dtype).max, 2**53)
        elements = st.one_of(st.integers(*ends), st.integers(0, 9))
    array = draw(hnp.arrays(dtype, (6, 5), elements=elements, fill=st.nothing()))
    typed = st.sampled_from([float(str(value)) for value in array.ravel() if not np.isnan(value)] or [0.0])
    options = {
        "where": draw(hnp.arrays(bool, draw(st.sampled_from([(6, 5), (5,)])), fill=st.just(True))),
        "ignore_value": draw(typed),
        "valid_range": draw(st.one_of(st.just((-np.inf, np.inf)), st.lists(typed, min_size=2, max_size=2).map(sorted))),
    }
    return array, da.from_array(array, draw(chunkings(array.shape))), options


fewer = settings(max_examples=200 if IS_FULL else 16)


@fewer
@given(problem=problems(), q=st.lists(st.floats(0, 1), min_size=1, max_size=4), bins=st.integers(1, 20))
def test_selections_quantiles_and_histograms(problem, q, bins):
    array, lazy, options = problem
    (lowest, highest), ignored = options["valid_range"], options["ignore_value"]
    values = array[options["where"] & (array != ignored) & (array >= lowest) & (array <= highest)]
    assert clstat.statistics(array, **options).count == values.size
    assert clstat.statistics(lazy, **options).compute() == clstat.statistics(array, **options)
    assert_array_equal(clstat.quantile(lazy, q, **options).compute(), clstat.quantile(array, q, **options))
    assert_equal(dask.compute(*clstat.histogram(lazy, bins, **options)), clstat.histogram(array, bins, **options))


@fewer
@given(
    problem=problems(),
    rules=st.fixed_dictionaries(
        {
            "sigma": st.sampled_from([0.5, 1, 2, 3]),
            "max_iterations": st.integers(1, 3),
            "center": st.sampled_from(["mean", "median"]),
            "spread": st.sampled_from(["std", "mad"]),
            "final_mask": st.sampled_from(["cumulative", "last_bounds"]),
            "ddof": st.integers(0, 1),
        }
    ),
)
def test_clipping_has_the_same_bits(problem, rules):
    array, lazy, options = problem
    ours, whole = (clstat.sigma_clip(one, with_rejected=True, **options, **rules) for one in (lazy, array))
    assert_equal(dask.compute(*ours), tuple(whole))
