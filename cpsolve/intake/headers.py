"""What a file's header declares, held against what the file has."""

from cpsolve.core.errors import InputError
from cpsolve.core.text import plural


def miscount(declared: int, found: int, noun: str) -> list[str]:
    """A note if it has more constraints than that. Raises `InputError` if it has fewer."""
    words = f"its header says {plural(declared, noun)}, but it has {found:,}"
    if found < declared:
        advice = f"if it is whole, change {declared} to {found} in its header"
        raise InputError(f"{words}, so it seems to be cut short; {advice}")
    return [words] if found > declared else []
