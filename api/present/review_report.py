"""A review as a page to print."""

from fabrickb.api.present import review_wording
from fabrickb.api.present.alternatives import fix_text
from fabrickb.api.present.printing import TEMPLATES
from fabrickb.kb.purchasing.model import Review

_PRINTED = 14  # findings that fit one page


def printable(review: Review) -> str:
    template = TEMPLATES.get_template("report.html")
    return template.render(review=review, shown=review.findings[:_PRINTED], wording=review_wording, fix_text=fix_text)
