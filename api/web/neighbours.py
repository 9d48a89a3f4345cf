"""Lays out the picture of a concept and its neighbours, for wide screens and for narrow ones."""

from typing import NamedTuple

from fabrickb.api.present.words import words
from fabrickb.kb.base.wording import shorten
from fabrickb.kb.catalog.concept_records import ConceptDetail, Reference

_ROW, _BOX_WIDTH, _BOX_HEIGHT = 38, 210, 30
_WIDE, _NARROW = 1040, 340
_LETTERS = 28  # that fit a box
_PER_RELATION = 4


class Box(NamedTuple):
    x: float
    y: float
    text: str
    title: str
    id: str | None  # None for the concept itself, and for "3 more"
    width: float = _BOX_WIDTH
    height: float = _BOX_HEIGHT


class Caption(NamedTuple):
    x: float
    y: float
    text: str
    anchor: str


class Picture(NamedTuple):
    name: str
    width: float
    height: float
    centre: Box
    boxes: list[Box]
    arrows: list[str]  # paths, each from a relation's subject to its object
    captions: list[Caption]


Groups = dict[str, list[tuple[str, str | None]]]


def neighbour_pictures(concept: ConceptDetail) -> list[Picture]:
    outward, inward = _groups(concept.relations, concept.id), _groups(concept.inverse_relations, concept.id)
    return [_wide(concept, outward, inward), _narrow(concept, outward, inward)] if outward or inward else []


def _groups(relations: dict[str, list[Reference]], own_id: str) -> Groups:
    """A concept is not its own neighbour, though OSFP is of the shell family OSFP."""
    groups: Groups = {}
    for name, related in relations.items():
        others = [other for other in related if other.id != own_id]
        if not others:
            continue
        shown = others if len(others) <= _PER_RELATION + 1 else others[:_PER_RELATION]
        group: list[tuple[str, str | None]] = [(other.label, other.id) for other in shown]
        if len(shown) < len(others):
            group.append((f"{len(others) - len(shown)} more", None))
        groups[words(name)] = group
    return groups


def _box(x: float, middle: float, label: str, id: str | None) -> Box:
    return Box(x, middle - _BOX_HEIGHT / 2, shorten(label, _LETTERS), label, id)


def _wide(concept: ConceptDetail, outward: Groups, inward: Groups) -> Picture:
    """What points at the concept is on its left, and what it points at is on its right."""
    rows = [sum(len(group) + 0.3 for group in groups.values()) for groups in (inward, outward)]
    height = max(rows) * _ROW + 24
    centre = _box((_WIDE - _BOX_WIDTH) / 2, middle := height / 2, concept.label, None)
    picture = Picture("wide", _WIDE, height, centre, [], [], [])
    for groups, count, side in ((inward, rows[0], -1), (outward, rows[1], 1)):
        y = middle - (count - 1.3) * _ROW / 2
        edge, bend, named, fork, end = (_WIDE / 2 + side * far for far in (_BOX_WIDTH / 2, 135, 165, 272, 308))
        for relation, group in groups.items():
            level = y + (len(group) - 1) * _ROW / 2
            picture.captions.append(Caption((named + fork) / 2, level - 6, relation, "middle"))
            for label, id in group:
                picture.boxes.append(_box(end if side > 0 else end - _BOX_WIDTH, y, label, id))
                turn, tip = (fork + end) / 2 - side * 4, end - side * 10
                picture.arrows.append(
                    f"M{edge} {middle}C{bend} {middle} {bend} {level} {named} {level}H{fork}"
                    f"C{turn} {level} {turn} {y} {tip} {y}H{end}"
                    if side > 0
                    else f"M{end} {y}C{turn} {y} {turn} {level} {fork} {level}H{named}"
                    f"C{bend} {level} {bend} {middle} {edge - 10} {middle}H{edge}"
                )
                y += _ROW
            y += 0.3 * _ROW
    return picture


def _narrow(concept: ConceptDetail, outward: Groups, inward: Groups) -> Picture:
    """What points at the concept is above it, and what it points at is below."""
    rows = [sum(map(len, groups.values())) for groups in (inward, outward)]
    spine, left = 10, _NARROW - _BOX_WIDTH - 2
    middle = _ROW * (rows[0] + 0.5) + (12 if inward else 0)
    centre = _box(1, middle, concept.label, None)
    picture = Picture("narrow", _NARROW, _ROW * (sum(rows) + 1) + 28, centre, [], [], [])
    for groups, y in ((inward, _ROW / 2), (outward, middle + _ROW + 12)):
        for relation, group in groups.items():
            for label, id in group:
                picture.boxes.append(_box(left, y, label, id))
                picture.captions.append(Caption(spine + 6, y - 5, relation, "start"))
                picture.arrows.append(
                    f"M{left} {y}H{spine}V{centre.y}" if y < middle else f"M{spine} {centre.y + _BOX_HEIGHT}V{y}H{left}"
                )
                y += _ROW
    return picture
