"""Imports a file whole or not at all, and removes one again."""

import hashlib

from fabrickb.ingest.formats.files import file_name
from fabrickb.ingest.imports.cells import Vocabulary
from fabrickb.ingest.imports.checks import NameCheck, check_shapes
from fabrickb.ingest.imports.corrections import Corrector, warn_of_idle_corrections
from fabrickb.ingest.imports.draft import Draft
from fabrickb.ingest.imports.entries import Place, Problems
from fabrickb.ingest.imports.pinning import (
    differ_only_in_pins,
    import_id,
    keep_pins,
    late_pins,
    pin_results,
    warn_of_changed_meanings,
)
from fabrickb.ingest.imports.preview import preview
from fabrickb.ingest.imports.reader import read_into
from fabrickb.ingest.imports.writing import turtle_of
from fabrickb.kb.base.clock import timestamp
from fabrickb.kb.base.errors import BadInput, TooLarge, Unavailable
from fabrickb.kb.imports.model import MOST_PROBLEMS, Import, ImportOptions, ImportRefused, ImportReport
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.store.database import FACTS

_ATTEMPTS = 5  # while other processes change the facts


def import_file(knowledge: KnowledgeBase, name: str, data: bytes, options: ImportOptions) -> ImportReport:
    """An import is known by its name. Raises ImportRefused with every error that the file has."""
    name, limit = file_name(name), knowledge.settings.max_import_bytes
    if len(data) > limit:
        raise TooLarge(f"{name} is larger than {limit:,} bytes (FABRICKB_MAX_IMPORT_BYTES).")
    for _ in range(_ATTEMPTS):
        with knowledge.imports.turn:
            if report := _attempt(knowledge, name, data, options):
                return report
    raise Unavailable(f"The facts kept changing while {name} was checked. Nothing was imported; try again.")


def remove_import(knowledge: KnowledgeBase, id_or_name: str) -> ImportReport:
    knowledge.refresh()
    old, problems = knowledge.snapshot, Problems()
    removed = knowledge.imports.delete(id_or_name, late_pins(old))
    knowledge.refresh()
    warn_of_changed_meanings(old.catalog, knowledge.snapshot.catalog, problems)
    warnings = problems.warnings[:MOST_PROBLEMS]
    return ImportReport(**vars(removed), status="removed", warnings=warnings, kb_version=knowledge.snapshot.version)


def _attempt(knowledge: KnowledgeBase, name: str, data: bytes, options: ImportOptions) -> ImportReport | None:
    """None if the facts changed between the check and the write."""
    id, problems, revision = import_id(name), Problems(), knowledge.database.counter(FACTS)
    knowledge.refresh()
    current = knowledge.snapshot
    earlier = dict(current.extra).get(id)
    rewrites = late_pins(current)
    others = [(key, rewrites[key].new if key in rewrites else text) for key, text in current.extra if key != id]
    before = knowledge.snapshots.of(others) if earlier else current

    draft = Draft(id, name, Vocabulary(before.catalog), problems)
    format = read_into(draft, data, options, knowledge.settings, Corrector(draft, knowledge.builtin.catalog))
    _check_records(draft, before)
    keep_pins(draft, current.catalog)
    turtle = turtle_of(draft.said)
    after = knowledge.snapshots.of([*others, (id, turtle.encode())])
    _check_names(draft, before, after)
    warn_of_changed_meanings(current.catalog, after.catalog, problems)
    warn_of_idle_corrections(draft, after.catalog)
    if draft.records["OwnResult"]:
        pin_results(draft.said, after.catalog)
        turtle = turtle_of(draft.said)

    record = Import(id, name, format, hashlib.sha256(data).hexdigest(), timestamp(), draft.counts())
    report = ImportReport(
        **vars(record), status="valid", warnings=problems.warnings[:MOST_PROBLEMS], kb_version=current.version
    )
    if options.dry_run:
        report.preview = preview(draft, after.catalog)[:MOST_PROBLEMS]
    stored = knowledge.imports.get(id) if earlier else None
    if earlier and stored and stored.sha256 == record.sha256 and differ_only_in_pins(earlier, turtle.encode()):
        report.status, report.imported_at = "unchanged", stored.imported_at
    elif earlier and not options.replace:
        raise BadInput(f"Another file was imported as {name}. Ask to replace it, or give this one another name.")
    elif not options.dry_run:
        if not knowledge.imports.put(record, turtle, data, revision, rewrites):
            return None
        knowledge.refresh()
        report.status, report.kb_version = "replaced" if earlier else "added", knowledge.snapshot.version
    return report


def _check_records(draft: Draft, before: Snapshot) -> None:
    """Refuses a file that has an error, holds nothing, or does not fit the shapes."""
    problems = draft.problems
    if not any(vars(draft.counts()).values()) and not problems.errors:
        problems.error(Place(), " ".join(["There is nothing to import.", *map(str, problems.warnings[:3])]))
    check_shapes(draft, before)
    if problems.errors:
        raise ImportRefused(draft.name, problems.errors)


def _check_names(draft: Draft, before: Snapshot, after: Snapshot) -> None:
    NameCheck(draft, before, after).run()
    if draft.problems.errors:
        raise ImportRefused(draft.name, draft.problems.errors)
