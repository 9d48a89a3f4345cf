"""Exact look-up of part and host numbers, and suggestions for near misses."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

T = TypeVar("T")

# The "-" and "=" of "QSFP-100G-SR4-S="
_IGNORED = re.compile(r"[\s=_()-]")
# ", Inc." or " Technologies Co., Ltd."
_LEGAL_FORM = re.compile(r"(?:[ ,.]+(?:inc|corp|corporation|co|ltd|llc|gmbh|technologies|networks|systems))+\.?$", re.I)
_NEIGHBOURS = 24  # names on each side, in sorted order, that are compared with a near miss


def fold(name: str) -> str:
    """A number without its case, spaces, dashes or Cisco's "="."""
    return _IGNORED.sub("", name).upper()


def company(name: str) -> str:
    """A maker's name without "Inc." and the like."""
    return _LEGAL_FORM.sub("", name).rstrip(".")


class NameIndex(Generic[T]):
    def __init__(self, names: Iterable[tuple[str, T]]) -> None:
        self._records: dict[str, list[T]] = {}
        self._spelling: dict[str, str] = {}
        self._shared: set[str] = set()  # the keys that have had several records
        self._is_own: Callable[[T], bool] = lambda _: False
        self._aliases: set[str] = set()
        self._ids: dict[str, T] = {}
        self.add(names)

    @staticmethod
    def joined(indexes: Sequence["NameIndex[T]"]) -> tuple["NameIndex[T]", set[T]]:
        """One index of several, and the records that share a name, whose names must be removed and added anew."""
        whole, sharing = NameIndex[T](()), set[T]()
        for index in indexes:
            for key in index._shared | (whole._records.keys() & index._records.keys()):
                sharing.update(whole._records.get(key, ()), index._records[key])
            whole._records |= index._records
            whole._spelling |= index._spelling
        return whole, sharing

    def add(self, names: Iterable[tuple[str, T]]) -> None:
        for name, record in names:
            key = fold(name)
            records = self._records.get(key)
            if records is None:
                self._records[key], self._spelling[key] = [record], name
            elif record not in records:
                self._records[key] = [*records, record]  # another index may hold the same list
                self._shared.add(key)

    def remove(self, names: Iterable[str]) -> None:
        for key in set(map(fold, names)):
            del self._records[key], self._spelling[key]

    def get(self, name: str) -> list[T]:
        return self._records.get(fold(name)) or ([self._ids[name]] if name in self._ids else [])

    def add_ids(self, records: dict[str, T]) -> None:
        """Makes each record's id a name for it, in that very spelling. Ids are never suggested."""
        self._ids = records

    def add_own(self, names: Iterable[tuple[str, list[T]]]) -> None:
        """Gives names the meanings that the user gave them, whatever else they mean."""
        for name, records in names:
            if records:
                key = fold(name)
                if self._records.get(key) != records:
                    self._records[key], self._spelling[key] = records, name
                    self._aliases.add(key)

    def mark_own(self, is_own: Callable[[T], bool]) -> None:
        """Says which records are the user's."""
        self._is_own = is_own

    def is_own(self, name: str) -> bool:
        """Whether a name is the user's alias, or one that only the user's records have."""
        key = fold(name)
        return key in self._aliases or (key in self._records and all(map(self._is_own, self._records[key])))

    def is_alias(self, name: str) -> bool:
        return fold(name) in self._aliases

    def aliases(self) -> list[str]:
        """The names that the user gave to records."""
        return [self._spelling[key] for key in self._aliases]

    def suggest(self, name: str, most: int = 3) -> list[str]:
        """Names that are a slip away, or that the text is the start of. The cost does not grow with the index."""
        key = fold(name)
        if len(key) < 4:
            return []
        forwards, backwards = self._sorted
        near = _around(forwards, key) + [reverse[::-1] for reverse in _around(backwards, key[::-1])]
        slips = process.extract(
            key, sorted(set(near)), scorer=DamerauLevenshtein.distance, score_cutoff=1 + len(key) // 8, limit=most
        )
        longer = sorted((other for other in set(near) if other.startswith(key)), key=lambda other: (len(other), other))
        keys = dict.fromkeys([slip[0] for slip in slips] + longer)
        return [self._spelling[found] for found in keys][:most]

    def suggest_for_first(self, names: Iterable[str]) -> tuple[str, ...]:
        """The suggestions for the first of the names that has any."""
        for name in dict.fromkeys(names):
            if suggestions := self.suggest(name):
                return tuple(suggestions)
        return ()

    @cached_property
    def _sorted(self) -> tuple[list[str], list[str]]:
        return sorted(self._records), sorted(key[::-1] for key in self._records)


def _around(keys: list[str], key: str) -> list[str]:
    place = bisect_left(keys, key)
    return keys[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]
