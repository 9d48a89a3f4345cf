"""A pin is a record's maker and model, as in "NVIDIA MMA4Z00-NS". It finds that record whatever other names mean."""

from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import NameIndex, fold
from fabrickb.kb.catalog.parts import Part

Pinned = Part | Host | Concept
T = TypeVar("T", bound=Pinned)


def pin_of(record: Pinned) -> str:
    if isinstance(record, Concept):
        return record.label
    return f"{record.maker.label} {record.model}" if record.maker else record.model


def pins_of(records: Iterable[Pinned]) -> tuple[str, ...]:
    return tuple(sorted(set(map(pin_of, records))))


class PinIndex(Generic[T]):
    def __init__(self, names: NameIndex[T], successors: Mapping[T, T]) -> None:
        """`successors` gives the record that is used in place of each one that gave way."""
        self._names = names
        self._successors = {fold(pin_of(old)): new for old, new in successors.items()}

    def get(self, pins: Iterable[str]) -> list[T]:
        return list(dict.fromkeys(record for pin in pins for record in self._records(pin)))

    def _records(self, pin: str) -> list[T]:
        """A later catalog may keep the model as an order number or another name of the same maker's record."""
        words, exact, renamed = pin.split(), list[T](), list[T]()
        for count in range(len(words)):
            maker, model = fold("".join(words[:count])), " ".join(words[count:])
            for record in self._names.get(model):
                if maker not in _makers_names(record):
                    continue
                if fold(model) == fold(_model(record)):
                    exact.append(record)
                elif not self._names.is_alias(model):
                    renamed.append(record)
        successor = self._successors.get(fold(pin))
        return exact or renamed or ([successor] if successor else [])


def _model(record: Pinned) -> str:
    return record.label if isinstance(record, Concept) else record.model


def _makers_names(record: Pinned) -> list[str]:
    if isinstance(record, Concept) or record.maker is None:
        return [""]
    return [fold(name) for name in (record.maker.label, *record.maker.aliases)]
