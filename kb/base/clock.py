"""The time, as records state it."""

from datetime import UTC, datetime, timedelta


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def is_in_future(day: str) -> bool:
    """Whether a day, such as 2026-03-31, has not begun in any time zone."""
    return day > (datetime.now(UTC) + timedelta(hours=14)).date().isoformat()
