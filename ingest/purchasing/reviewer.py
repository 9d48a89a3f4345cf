"""Reviews a file as it arrives, and keeps the record."""

import time
from collections.abc import Sequence
from dataclasses import replace

from fabrickb.ingest.formats.files import file_name
from fabrickb.ingest.formats.sheets import Sheet, read_sheets
from fabrickb.ingest.purchasing.inheritance import is_of_a_column, not_given_anew, out_of_reach, still_fitting
from fabrickb.ingest.purchasing.markup import without_markup
from fabrickb.ingest.purchasing.reader import read_buyer_file
from fabrickb.kb.base.errors import OverLimit, TooLarge
from fabrickb.kb.compatibility.rulebook import say
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.purchasing.buyer_file import ReviewOptions
from fabrickb.kb.purchasing.model import Review
from fabrickb.kb.purchasing.review import Progress, review
from fabrickb.kb.purchasing.sheet_options import overlaid
from fabrickb.kb.settings import Settings


def buyers_sheets(name: str, data: bytes, settings: Settings) -> list[Sheet]:
    """A file's sheets, without what an earlier review wrote in them."""
    return without_markup(read_sheets(name, data, settings))


def time_limit(name: str, settings: Settings, progress: Progress = lambda *_: None) -> Progress:
    """A report of progress that ends the work once it has taken too long."""
    deadline = time.monotonic() + settings.review_timeout_s

    def in_time(done: int, total: int) -> None:
        if time.monotonic() > deadline:
            raise OverLimit(f"{name} took over {settings.review_timeout_s:g} s (FABRICKB_REVIEW_TIMEOUT_S). Split it.")
        progress(done, total)

    return in_time


def review_file(
    knowledge: KnowledgeBase,
    name: str,
    data: bytes,
    options: ReviewOptions,
    progress: Progress = lambda *_: None,
    *,
    revises: str | None = None,
    dropped: Sequence[str] = (),
) -> Review:
    """Reviews a file with exactly these options, and stores the record."""
    knowledge.refresh()  # another process may have just banned a part
    result = unstored_review(knowledge, name, data, options, progress, dropped=dropped)
    result.revises = revises
    knowledge.archive.put(result, data, options)
    return result


def unstored_review(
    knowledge: KnowledgeBase,
    name: str,
    data: bytes,
    options: ReviewOptions,
    progress: Progress = lambda *_: None,
    *,
    dropped: Sequence[str] = (),
) -> Review:
    """Reviews a file, and writes nothing."""
    name, snapshot, settings = file_name(name), knowledge.snapshot, knowledge.settings
    in_time = time_limit(name, settings, progress)
    file = read_buyer_file(snapshot.catalog, name, buyers_sheets(name, data, settings), options)
    if len(file.quote) > settings.max_quote_lines:
        raise TooLarge(
            f"{name} is a quote of over {settings.max_quote_lines:,} lines (FABRICKB_MAX_QUOTE_LINES). "
            "Sum the lines of each part."
        )
    first = (file.quote[0] if file.quote else file.links[0]).place
    for correction in filter(is_of_a_column, dropped):
        file.remarks.append((first, say("sheet/lost-correction", correction=correction)))
    result, _ = review(snapshot, name, data, file, options, in_time)
    result.dropped_corrections = list(dropped)
    return result


def review_revision(
    knowledge: KnowledgeBase,
    revises: str,
    name: str,
    data: bytes,
    given: ReviewOptions,
    progress: Progress = lambda *_: None,
) -> Review:
    """Reviews a revised file with the earlier review's hosts and protocol, and its corrections that still fit."""
    earlier_name, earlier_data, inherited = knowledge.archive.file(revises)
    dropped: list[str] = []
    if inherited.columns or inherited.kinds:
        earlier_sheets = buyers_sheets(earlier_name, earlier_data, knowledge.settings)
        sheets = buyers_sheets(file_name(name), data, knowledge.settings)
        inherited, dropped = still_fitting(knowledge.snapshot.catalog, inherited, earlier_sheets, sheets)
        dropped = not_given_anew(dropped, given)
        given = replace(given, columns=out_of_reach(inherited, given, sheets) | given.columns)
    return review_file(knowledge, name, data, overlaid(inherited, given), progress, revises=revises, dropped=dropped)


def review_again(knowledge: KnowledgeBase, id: str) -> Review:
    """Reviews a stored file on today's knowledge, as a new revision. The old record keeps its findings."""
    dropped = knowledge.archive.get(id).dropped_corrections
    return review_file(knowledge, *knowledge.archive.file(id), revises=id, dropped=dropped)
