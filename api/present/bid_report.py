"""A comparison of bids as a page to print."""

from fabrickb.api.present import bid_wording
from fabrickb.api.present.bid_chart import bid_charts
from fabrickb.api.present.printing import TEMPLATES
from fabrickb.kb.purchasing.bids.model import Comparison


def printable_bids(comparison: Comparison) -> str:
    template = TEMPLATES.get_template("bids.html")
    return template.render(comparison=comparison, charts=bid_charts(comparison), wording=bid_wording)
