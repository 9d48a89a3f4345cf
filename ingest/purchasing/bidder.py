"""Reads the stored files of several reviews, with their prices, and compares them."""

from dataclasses import replace

from fabrickb.ingest.purchasing.corrections import corrected_tables
from fabrickb.ingest.purchasing.money import CODES
from fabrickb.ingest.purchasing.price_rows import read_prices
from fabrickb.ingest.purchasing.reader import read_buyer_file
from fabrickb.ingest.purchasing.reviewer import buyers_sheets, time_limit
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.base.wording import listing, shorten
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.purchasing.bids.comparison import compare
from fabrickb.kb.purchasing.bids.drafts import BidFile
from fabrickb.kb.purchasing.bids.model import Comparison

MOST_BIDS = 8
MOST_GPUS = 10_000_000


def compare_reviews(
    knowledge: KnowledgeBase, ids: list[str], gpus: int | None = None, currency: str | None = None
) -> Comparison:
    """`gpus` is the size of the cluster. `currency` is that of the bids that state none, or only a sign such as $."""
    if not 2 <= len(ids) <= MOST_BIDS:
        raise BadInput(f"review: give from 2 to {MOST_BIDS} reviews to compare, not {len(ids)}.")
    if len(set(ids)) < len(ids):
        raise BadInput("review: one review is given twice. Give each bid once.")
    if gpus is not None and not 0 < gpus <= MOST_GPUS:
        raise BadInput(f"gpus: give a number from 1 to {MOST_GPUS:,}.")
    code = currency.strip().upper() if currency else None
    if code and code not in CODES:
        raise BadInput(f"currency: {shorten(code, 20)!r} is not one of {listing(CODES, 'or', len(CODES))}.")
    knowledge.refresh()
    in_time = time_limit("The comparison", knowledge.settings)
    return compare(knowledge.snapshot, [_bid_file(knowledge, id, code) for id in ids], gpus, in_time)


def _bid_file(knowledge: KnowledgeBase, id: str, currency: str | None) -> BidFile:
    stored, (name, data, options) = knowledge.archive.get(id), knowledge.archive.file(id)
    catalog, sheets = knowledge.snapshot.catalog, buyers_sheets(name, data, knowledge.settings)
    file = read_buyer_file(catalog, name, sheets, options)
    if not file.quote:
        raise BadInput(f"review: {name} is a cable schedule, which has no prices. Compare quotes.")
    if sizes := list(dict.fromkeys(cell.size for row in file.quote for cell in row.quantities if cell.size)):
        raise BadInput(
            f"review: {name} has quantities for {listing(sizes)}. "
            f"Review it again with one of them as its quantity column, as in quantity={sizes[0]}."
        )
    prices = read_prices(corrected_tables(catalog, name, sheets, options), file, currency)
    if file.links:  # the options name the schedule's nodes, and the prices are on the other sheets
        return BidFile(stored, replace(file, links=[]), replace(options, hosts={}), prices, has_schedule=True)
    return BidFile(stored, file, options, prices)
