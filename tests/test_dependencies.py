import ast
import re
import sys
from importlib.metadata import packages_distributions

import pytest
from support.lowest_versions import declared, lowest


def folded(name):
    return re.sub(r"[_.]", "-", name).lower()  # "python_calamine"


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_package_that_is_imported_is_declared_with_a_lowest_version(root):
    names = {folded(lowest(requirement).partition("==")[0]) for requirement in declared()}
    modules = set()
    for folder in ("api", "ingest", "kb", "ontology"):
        for path in (root / folder).rglob("*.py"):
            modules.update(imported(path))
    providers = packages_distributions()
    for module in modules - sys.stdlib_module_names - {"fabrickb"}:
        assert names & set(map(folded, providers.get(module, [module]))), f"pyproject.toml lacks {module}"


def test_a_pin_drops_extras_and_caps_and_keeps_its_platforms():
    assert lowest("psycopg[binary]>=3.2,<3.4") == "psycopg==3.2"
    assert lowest("uvloop>=0.21; sys_platform != 'win32'") == "uvloop==0.21; sys_platform != 'win32'"
    with pytest.raises(ValueError, match="lowest version"):
        lowest("rich")
