"""Errors that a user can mend. Each says what is wrong, where, and what to do next."""

from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches

FAILED = "failed"


class FrBenchError(Exception):
    """Shown as a message, without a traceback."""


class SettingError(FrBenchError, ValueError):
    """A name, key or value that does not exist or is out of range."""


class DataError(FrBenchError, ValueError):
    """A file or array that cannot be used as it is."""


class MissingError(FrBenchError):
    """`name` says what is missing, in few enough words for a table's cell."""

    kind = ""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name, self.reason = name, f"{self.kind} missing: {name}"


class MissingDatabaseError(MissingError, DataError):
    """A database that is not on this machine."""

    kind = "database"


class MissingWeightsError(MissingError):
    """A pretrained model, or the optional library that runs it, that is not on this machine."""

    kind = "weights"


class NotApplicableError(FrBenchError, ValueError):
    """A method that cannot work on this kind of data."""

    reason = "not applicable"


class LeakError(FrBenchError):
    """Training and test data overlap."""

    reason = "not applicable: it would leak"


class ConvergenceWarning(UserWarning):
    """A solver used up its iterations before it reached its tolerance."""


def unknown(kind: str, name: object, valid: Iterable[object]) -> SettingError:
    """The error for a mistyped name, with the nearest valid one."""
    names = sorted(str(each) for each in valid)
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return SettingError(f"Unknown {kind} '{name}'.{hint} Choose from: {', '.join(names) or 'nothing'}.")


def explain(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "Out of memory. Use fewer pictures, or a smaller preprocess.size."
    if isinstance(error, OSError):
        where = f": {error.filename}" if error.filename else ""
        return f"{error.strerror or error}{where}. Check the path, its permissions and the free space."
    return str(error) if isinstance(error, FrBenchError) else f"{type(error).__name__}: {error}"


def reason_for(error: BaseException) -> str:
    """In few enough words for a table's cell, and free of this machine's paths."""
    return getattr(error, "reason", FAILED) if isinstance(error, FrBenchError) else FAILED


def require_all(*needs: Callable[[], object]) -> None:
    """Call each, and name all that is missing in one error. Its kind is that of the databases, if any is among it."""
    errors: dict[str, MissingError] = {}
    for need in needs:
        try:
            need()
        except MissingError as error:
            errors[str(error)] = error
    if errors:
        leading = [each for each in errors.values() if each.kind == MissingDatabaseError.kind] or [*errors.values()]
        raise type(leading[0])("\n".join(errors), ", ".join(sorted({each.name for each in leading})))


def bullet_list(lines: Iterable[object]) -> str:
    return "".join(f"\n  - {line}" for line in lines)


def first_few(lines: Collection[object], most: int = 10) -> str:
    more = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return bullet_list([*list(lines)[:most], *more])
