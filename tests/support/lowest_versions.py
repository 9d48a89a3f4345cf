"""Prints the lowest version that pyproject.toml allows of each dependency, as constraints for pip."""

import re
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).parents[2] / "pyproject.toml"
_BOUND = re.compile(r"([\w.-]+)(?:\[[\w,-]+\])?>=([\d.]+)(?:,<[\d.]+)?(;.+)?")  # "psycopg[binary]>=3.2,<3.4"


def declared() -> list[str]:
    return tomllib.loads(PYPROJECT.read_text())["project"]["dependencies"]


def lowest(requirement: str) -> str:
    bound = _BOUND.fullmatch(requirement)
    if bound is None:
        raise ValueError(f"Write {requirement} with its lowest version, as NAME>=VERSION.")
    name, version, platforms = bound.groups(default="")
    return f"{name}=={version}{platforms}"


if __name__ == "__main__":
    for requirement in declared():
        print(lowest(requirement))
