"""Finds the stored reviews whose verdict would now differ, by reviewing their files again without storing anything."""

from contextlib import suppress

from fabrickb.ingest.purchasing.reviewer import unstored_review
from fabrickb.kb.base.errors import BadInput, NotFound, OverLimit, TooLarge
from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.purchasing.model import ReviewRecord
from fabrickb.kb.purchasing.staleness import StaleReview, staleness
from fabrickb.kb.snapshot import Snapshot


def stale_reviews(knowledge: KnowledgeBase, *, superseded: bool = False) -> list[StaleReview]:
    """Among the reviews that the caller may see, the newest first. Those that only gained conditions come last.

    A review made on the same facts is tried too, since a release may read or judge its file otherwise.
    """
    knowledge.refresh()
    found = []
    for record in knowledge.archive.records().items:
        if superseded or record.superseded_by is None:
            with suppress(NotFound):  # it was removed meanwhile
                if stale := _tried_again(knowledge, record):
                    found.append(stale)
    return sorted(found, key=lambda stale: stale.change != "verdict")


@cached_on_owner(1)
def _confirmed(snapshot: Snapshot) -> set[str]:
    """The ids of the reviews whose verdict this process has found to stand on these facts."""
    return set()


def _tried_again(knowledge: KnowledgeBase, record: ReviewRecord) -> StaleReview | None:
    snapshot = knowledge.snapshot
    if record.id in _confirmed(snapshot):
        return None
    stored = knowledge.archive.get(record.id)
    try:
        now = unstored_review(knowledge, *knowledge.archive.file(record.id), dropped=stored.dropped_corrections)
    except (BadInput, OverLimit, TooLarge) as error:
        reason, same = f"Its file can no longer be reviewed: {error}", record.kb_version == snapshot.version
        return StaleReview(**vars(record), verdict_now=None, reason=reason, same_knowledge=same)
    stale = staleness(record, stored, now)
    if stale is None and now.kb_version == snapshot.version:
        _confirmed(snapshot).add(record.id)
    return stale
