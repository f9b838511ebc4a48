"""A broken test run must never count as a pass. Shell scripts stand in for the validation program."""

import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from checks import devices  # noqa: E402
from checks.harness import Harness  # noqa: E402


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
