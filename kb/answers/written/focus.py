"""The words of a question that an answer cannot do without."""

import re

_VERB = r"(?:is|are|was|were|do|does|did|can|could|should|will|would|has|have|in|on|of|for)\b"
_FOCUS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # the "pcb layers" of "how many pcb layers", but not the "quicker" of "how much quicker"
        rf"\b(?:how many|how much(?! \w+er\b)|which|what(?! \w+s\b))((?: (?!{_VERB})[a-z]+\b){{1,2}})",
        r"\bwho (\w+ed\b.*)",  # all but the "who" of "who designed the logo"
        r"^(?:what(?:'?s| is| was| are) the )?((?:[a-z]+ ){1,3})(?:of|for) (?:an?|the|one)\b",  # "patent number for a"
        r"\bon (?:an? )?(?!\w+day\b)([a-z]{3,}\b)(?= ?\w*(?:,|\W*$))",  # the "freebsd" of "ipoib on freebsd 14?"
        r"\b([A-Z]+(?:_[A-Z0-9]+)+)\b",  # "NCCL_IB_HCA"
    )
]
_PURPOSE = re.compile(r"\bfor (?:an? |my )?([a-z]{4,})\b", re.IGNORECASE)  # the "hiking" of "optics for hiking"
# the "reset" of "how do I reset a QM8700"
_ACTION = re.compile(r"\bhow (?:to|(?:do|can|should|would) (?:I|we|you)) (?:\w+ly )?([a-z]+)", re.IGNORECASE)


def actions_of(clause: str) -> list[str]:
    return _ACTION.findall(clause)


def purposes_of(clause: str) -> list[str]:
    return _PURPOSE.findall(clause)


def focus_of(clause: str) -> list[str]:
    return [match[1] for pattern in _FOCUS for match in pattern.finditer(clause)]
