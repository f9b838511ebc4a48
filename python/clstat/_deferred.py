"""Named tuples whose large arrays come from a discrete GPU when they are first read, since most are never read."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from ._device_array import DeviceArray
from ._types import Array, named

Fields = TypeVar("Fields", bound=tuple[Any, ...])


class _Item:
    def __init__(self, array: DeviceArray) -> None:
        self._array: Array | DeviceArray = array
        self.device_bytes = array.size * array._stored.itemsize

    def get(self) -> Array:
        array = self._array
        if isinstance(array, DeviceArray):
            array = self._array = array.get()
            _unread.pop(id(self), None)
        return array

    # For C code that reads a tuple's items directly.

    def __array__(self, *arguments: Any, **options: Any) -> Array:
        array: Array = self.get().__array__(*arguments, **options)
        return array

    def __repr__(self) -> str:
        return repr(self.get())

    def __str__(self) -> str:
        return str(self.get())


_unread: WeakValueDictionary[int, _Item] = WeakValueDictionary()


def _unread_items() -> list[_Item]:
    return [item for reference in _unread.valuerefs() if (item := reference()) is not None]


def _read(item: Any) -> Any:
    return item.get() if isinstance(item, _Item) else item


class _Deferring(tuple[Any, ...]):
    __slots__ = ()

    def _plain(self) -> tuple[Any, ...]:
        return cast("tuple[Any, ...]", named(type(self).__bases__[1], self))

    def __iter__(self) -> Iterator[Any]:
        return map(_read, super().__iter__())

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return tuple(map(_read, found)) if isinstance(index, slice) else _read(found)

    def __radd__(self, other: Any) -> Any:
        return other + self._plain()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self._plain()), tuple(self)


def _forwarded(name: str) -> Any:
    return lambda self, *others: getattr(self._plain(), name)(
        *(tuple(o) if isinstance(o, tuple) else o for o in others)
    )


@cache
def _deferring(kind: Any) -> Any:
    members = {name: property(itemgetter(place)) for place, name in enumerate(kind._fields)}
    operations = "add mul rmul contains eq ne lt le gt ge hash repr"
    members |= {f"__{name}__": _forwarded(f"__{name}__") for name in operations.split()}
    return type(kind.__name__, (_Deferring, kind), {"__slots__": (), "__doc__": kind.__doc__, **members})


def deferred(kind: type[Fields], values: Sequence[Any]) -> Fields:
    """The named tuple, with arrays on the host in place of any DeviceArrays.

    Unread arrays keep no more of a device's memory than its pools may. Beyond that they are read at once.
    """
    if DeviceArray not in map(type, values):
        return named(kind, values)
    cap = next(value for value in values if type(value) is DeviceArray)._context.pool_cap
    items = [_Item(value) if type(value) is DeviceArray else value for value in values]
    new = {id(item): item for item in items if isinstance(item, _Item)}
    if sum(item.device_bytes for item in (*_unread_items(), *new.values())) > cap:
        return named(kind, map(_read, items))
    _unread.update(new)
    return cast(Fields, named(_deferring(kind), items))


def _read_all() -> None:
    """A child of fork() cannot reach the device."""
    for item in _unread_items():
        item.get()


os.register_at_fork(before=_read_all)
