"""Waits for the device in a way that Ctrl-C can end.

A call into a driver cannot be interrupted, and neither can a kernel. So work that may be long runs on a thread of its
own, which keeps the arrays alive and finishes unheeded if the main thread stops waiting.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

QUICK_SECONDS = 0.05
"""Nobody misses Ctrl-C for this long, and it dwarfs the cost of a thread."""

unfinished: set[threading.Event] = set()
"""Such work. While there is any, even a quick run may have to queue behind it."""


def _wait_for(done: threading.Event) -> None:
    # A signal that reaches one of the driver's threads does not end a wait.
    while not done.wait(0.1):
        pass


def interruptibly(work: Callable[[], T]) -> T:
    if threading.current_thread() is not threading.main_thread():
        return work()
    # What Ctrl-C left behind may still be using the same objects.
    for earlier in unfinished.copy():
        _wait_for(earlier)
    results: list[T] = []
    errors: list[BaseException] = []
    done = threading.Event()

    def run() -> None:
        unfinished.add(done)
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)
        finally:
            unfinished.discard(done)
            done.set()

    try:
        threading.Thread(target=run, name="clstat", daemon=True).start()
    except RuntimeError:
        # Python starts no thread once it is exiting.
        return work()
    _wait_for(done)
    if errors:
        raise errors.pop()
    return results.pop()


def copying(size: int, work: Callable[[], T]) -> T:
    """Runs work that moves this many bytes."""
    return work() if size < 1 << 27 and not unfinished else interruptibly(work)


os.register_at_fork(after_in_child=unfinished.clear)
