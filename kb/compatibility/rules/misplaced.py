"""Names that stand in the wrong field of a request: a host as the module, a part as the host, or both."""

from fabrickb.kb.base.wording import shorten
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.compatibility.rulebook import RuleResult, say
from fabrickb.kb.compatibility.rules.names import unresolved
from fabrickb.kb.text.resolve import HostMatch, PartMatch, resolve_host, resolve_part


def not_found(catalog: Catalog, found: PartMatch | HostMatch) -> RuleResult:
    """The result for a name that its field cannot take."""
    name = shorten(found.text, 80)
    if isinstance(found, PartMatch) and _names_a_host(catalog, found.text):
        return say("name/host-as-part", name=name)
    if isinstance(found, HostMatch) and _names_a_part(catalog, found.text):
        return say("name/part-as-host", name=name)
    return unresolved(found)


def are_swapped(catalog: Catalog, module: PartMatch, host: HostMatch) -> bool:
    """Whether one end's module is a host and its host is a part. One of the two may be misspelt or described."""
    if host.hosts or module.match == "number":
        return False
    as_part = resolve_part(catalog, host.text)
    if _names_a_host(catalog, module.text):
        return bool(as_part.part or (as_part.suggestions and not host.suggestions))
    as_host = resolve_host(catalog, module.text)
    return _names_a_part(catalog, host.text) and bool(as_host.hosts or (as_host.suggestions and not module.part))


def swapped(module: PartMatch, host: HostMatch) -> RuleResult:
    return say("name/swapped", host=shorten(module.text, 80), module=shorten(host.text, 80))


def _names_a_host(catalog: Catalog, text: str) -> bool:
    return any(host.in_catalog for host in resolve_host(catalog, text).hosts)


def _names_a_part(catalog: Catalog, text: str) -> bool:
    return resolve_part(catalog, text).match in ("number", "standard")
