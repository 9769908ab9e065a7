"""Marking pure functions whose results are worth keeping, without tying them to files.

A marked function simply runs, unless a caller has installed a store with `reusing`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from fr_bench.arrays import Array

Arrays = tuple[Array, ...]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result", bound=Arrays)


class Store(Protocol):
    def fetch(self, kind: str, key: Any, compute: Callable[[], Arrays]) -> Arrays: ...

    def recall(self, kind: str, key: Any) -> Arrays | None: ...

    def keep(self, kind: str, key: Any, arrays: Arrays) -> None: ...


_store: ContextVar[Store | None] = ContextVar("store", default=None)


@contextmanager
def reusing(store: Store | None) -> Iterator[None]:
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)


def reuse(kind: str, key: Any, compute: Callable[[], Result]) -> Result:
    """`compute()`, or its stored result. `key` must hold everything that the result depends on."""
    store = _store.get()
    return compute() if store is None else cast(Result, store.fetch(kind, key, compute))


def keep(kind: str, key: Any, arrays: Arrays) -> None:
    """Store work in progress, in place of what `key` held before."""
    if store := _store.get():
        store.keep(kind, key, arrays)


def recall(kind: str, key: Any) -> Arrays | None:
    store = _store.get()
    return store.recall(kind, key) if store else None


def reusable(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(function)
    def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return reuse(function.__name__.strip("_"), (args, kwargs), lambda: function(*args, **kwargs))

    return wrapper
