"""Which device does the work."""

from __future__ import annotations

import numbers
import os
import threading
from dataclasses import dataclass

from . import _native
from ._messages import brief


@dataclass(frozen=True)
class Device:
    """An OpenCL device. Sizes are in bytes."""

    index: int | None
    """Its place in `devices()`, which tells GPUs of one model apart. A sub-device from PyOpenCL has none."""
    name: str
    platform: str
    is_gpu: bool
    compute_units: int
    memory: int
    max_array_bytes: int
    has_float64: bool
    """Results along axes and by region need this for float64 data. Whole arrays never do."""


_contexts: dict[str, _native.Context] = {}
_choice = ""
_opening = threading.Lock()


def device_of(context: _native.Context) -> Device:
    return Device(context.device_index(), **context.describe())


def _text_of(choice: Device | int | str) -> str:
    if not isinstance(choice, (Device, numbers.Integral, str)):
        raise TypeError(f"the device is {brief(choice)}; it must be a Device, an index or part of a name")
    return str(choice.index if isinstance(choice, Device) else choice)


def context_for(choice: Device | int | str | None = None) -> _native.Context:
    """The context on the chosen device, or on the current one. It is made on first use, and kept."""
    text = _choice if choice is None else _text_of(choice)
    if text not in _contexts:
        with _opening:
            if text not in _contexts:
                try:
                    opened = _native.Context.open(text)
                except ValueError as error:
                    raise RuntimeError(str(error)) from None
                # However a device is named, its arrays must work together.
                index = opened.device_index()
                _contexts[text] = next((kept for kept in _contexts.values() if kept.device_index() == index), opened)
    return _contexts[text]


def open_contexts() -> list[_native.Context]:
    return list(_contexts.values())


def devices() -> list[Device]:
    """The OpenCL devices of every platform, in the order of their indices. Without a driver the list is empty."""
    return [Device(index, **facts) for index, facts in enumerate(_native.devices())]


def current_device() -> Device:
    """The device that works on the host's arrays.

    Until `use_device` is called, that is the one that the variable CLSTAT_DEVICE names, else the best GPU, else a CPU.
    """
    return device_of(context_for())


def use_device(device: Device | int | str | None) -> Device:
    """Makes a device the current one, for all threads, and returns it. Arrays on another device stay there.

    Args:
        device: One of `devices()`, its index, or part of its or its platform's name. None restores the default.
    """
    global _choice
    choice = "" if device is None else _text_of(device)
    context_for(choice)
    _choice = choice
    return current_device()


def _renew_lock() -> None:
    global _opening
    _opening = threading.Lock()


os.register_at_fork(after_in_child=_renew_lock)
