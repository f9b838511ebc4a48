"""Fixtures. The package under test is the one that `import clstat` finds: try PYTHONPATH=build/python."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from support import IS_FULL

ROOT = Path(__file__).resolve().parents[2]

# Tests neither read nor write the user's program cache and tuning file.
os.environ.update(CLSTAT_CACHE_DIR="", CLSTAT_TUNING_FILE="")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=400 if IS_FULL else 40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="session")
def real_data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return folder


@cache
def _restricted(max_array_bytes, shares_memory):
    from clstat._devices import context_for

    return context_for(context_for().device_index()).restricted(max_array_bytes, shares_memory)


@pytest.fixture
def pretend(monkeypatch):
    """Makes the current device pass for a smaller one, or for one with memory of its own. Returns its context."""
    from clstat import _devices

    def change(max_array_bytes=2**62, shares_memory=True):
        context = _restricted(max_array_bytes, shares_memory)
        monkeypatch.setitem(_devices._contexts, _devices._choice, context)
        return context

    return change
