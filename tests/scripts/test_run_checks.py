"""A broken test run must never count as a pass. Shell scripts stand in for the validation program."""

import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
import run_checks  # noqa: E402
from checks import devices  # noqa: E402
from checks.harness import Harness, Outcome, Step, Unavailable, sources  # noqa: E402


def reporting(passed, failed):
    report = f'<TestResult><TestSuite test_cases_passed="{passed}" test_cases_failed="{failed}"/></TestResult>'
    return f"for word; do case $word in --report_sink=*) echo '{report}' > \"${{word#*=}}\";; esac; done"


def listing(*suites):
    lines = "".join(f"{suite}*\\n    Case*\\n" for suite in suites)
    return f"""if [ "$1" = --list_content ]; then printf '{lines}' >&2; exit; fi\n"""


def write_program(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (reporting(5, 0), (5, 0)),
        (reporting(3, 2) + "; exit 201", (3, 2)),
        (reporting(5, 0) + "; kill -KILL $$", (5, 1)),
        (reporting(0, 0), (0, 1)),
        ("exit 0", (0, 1)),
    ],
    ids=["passes", "fails", "dies at exit", "runs nothing", "writes no report"],
)
def test_counts_come_from_the_report_and_the_exit_status(tmp_path, body, expected):
    write_program(tmp_path / "bin/clstat_validation", listing("Only") + body)
    outcome = devices.validation(Harness(tmp_path, is_full=False))
    assert (outcome.passed, outcome.failed) == expected


def test_every_suite_runs_in_one_process(tmp_path):
    suites = [f"Suite{number:02}" for number in range(19)]
    log = tmp_path / "selections"
    write_program(
        tmp_path / "bin/clstat_validation", listing(*suites) + f'echo "${{1#*=}}" >> {log}; {reporting(1, 0)}'
    )
    outcome = devices.validation(Harness(tmp_path, is_full=False))
    selections = log.read_text().split()
    assert sorted(",".join(selections).split(",")) == suites
    assert (outcome.passed, outcome.failed) == (len(selections), 0)


def test_a_program_that_lists_no_suite_fails(tmp_path):
    write_program(tmp_path / "bin/clstat_validation", reporting(5, 0))
    outcome = devices.validation(Harness(tmp_path, is_full=False))
    assert (outcome.passed, outcome.failed) == (0, 1)


def test_a_fault_that_oclgrind_reports_fails_the_step(tmp_path, monkeypatch):
    write_program(tmp_path / "bin/oclgrind", reporting(5, 0) + "; echo 'Write-write data race' >&2")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    outcome = devices.oclgrind(Harness(tmp_path, is_full=False))
    assert outcome.failed == 1
    assert "data race" in outcome.output


def test_skipped_cases_are_counted_apart(tmp_path):
    skips = "echo 'Skipped Only/One: precondition failed'; echo 'Skipped Only/Two: precondition failed'; "
    write_program(tmp_path / "bin/clstat_validation", listing("Only") + skips + reporting(5, 0))
    assert str(devices.validation(Harness(tmp_path, is_full=False))) == "5 passed, 0 failed, 2 skipped"


def test_a_filter_leaves_out_the_other_suites_and_cases(tmp_path):
    tree = "Quantiles*\\n    Few*\\nSums*\\n    All*\\nTiles*\\n    Inner*\\n        OfQuantiles*\\n        OfSums*\\n"
    log = tmp_path / "arguments"
    body = f"""if [ "$1" = --list_content ]; then printf '{tree}' >&2; exit; fi\necho "$@" > {log}; {reporting(2, 0)}"""
    write_program(tmp_path / "bin/clstat_validation", body)
    assert str(devices.optimised(Harness(tmp_path, False, ["quantile"]))) == "2 passed, 0 failed, 0 skipped"
    selections = [word.partition("=")[2] for word in log.read_text().split() if word.startswith("--run_test")]
    assert selections == ["@optimised", "!Sums", "!Tiles/Inner/OfSums"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [([], (2, 0, 1)), (["Median"], (1, 0, 1)), (["absent"], (0, 0, 1)), (["abacus"], (0, 0, 0))],
)
def test_pytest_counts_skips_but_not_what_a_filter_leaves_out(tmp_path, words, expected):
    cases = "def test_mean(): assert 1\ndef test_median(): assert 1\ndef test_absent_median(): pytest.skip()\n"
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/test_some.py").write_text(f"import pytest\n{cases}")
    outcome = Harness(tmp_path, False, words).pytest(str(tmp_path / "cases"))
    assert (outcome.passed, outcome.failed, outcome.skipped) == expected


def test_a_filter_that_matches_nothing_fails(tmp_path):
    steps = [
        Step("linter", lambda _: Outcome(1), targets=()),
        Step("cases", lambda _: Outcome(), targets=(), takes_filter=True),
    ]
    assert run_checks.run_steps(Harness(tmp_path, False, ["abacus"]), steps, set(), may_skip=True).failed == 1


def test_a_step_without_its_tool_is_skipped_unless_that_is_forbidden():
    def step():
        raise Unavailable("no abacus")

    assert str(run_checks.run_step("sums", step, may_skip=True)) == "0 passed, 0 failed, 1 skipped"
    assert str(run_checks.run_step("sums", step, may_skip=False)) == "0 passed, 1 failed, 0 skipped"


@pytest.mark.parametrize("word", run_checks.QUICK_WORDS)
def test_each_word_of_the_quick_tier_names_a_file_or_a_suite(word):
    suite = f"BOOST_AUTO_TEST_SUITE({word.rstrip('/')}"
    files = [run_checks.ROOT / path for path in sources("test_*.py", "*.cpp") if path.parts[0] == "tests"]
    assert any(path.name == word or suite in path.read_text() for path in files)
