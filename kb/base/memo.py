"""Caches that end with the object they are about."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def cached_on_owner(size: int) -> Callable[[F], F]:
    """As `lru_cache`, but stored on the first argument. A module's cache would keep every replaced catalog alive."""

    def decorate(function: F) -> F:
        name = f"{function.__module__}.{function.__name__}"

        @wraps(function)
        def cached(owner: object, *arguments: Any) -> Any:
            cache = getattr(owner, name, None)
            if cache is None:
                cache = lru_cache(size)(partial(function, owner))
                setattr(owner, name, cache)
            return cache(*arguments)

        return cast(F, cached)

    return decorate


def copy_without_caches(owner: T) -> T:
    """A shallow copy, whose caches start empty and end with it."""
    fresh = copy(owner)
    for name in list(vars(fresh)):
        if "." in name:
            delattr(fresh, name)
    return fresh
