"""What the header of one of our own exports says, beyond its format."""

import re
from collections.abc import Sequence

_TITLE = re.compile(r"[\\*#%] cpsolve: ")
_DECISIONS = re.compile(r"(?m)^[\\*#%] Decisions:(.*)$")


def is_ours(text: str) -> bool:
    """Whether `export` wrote this text."""
    return bool(_TITLE.match(text))


def decisions(text: str, names: Sequence[str]) -> list[int] | None:
    """Which of these variables it lists as the decisions, or None if all of them are."""
    if not (is_ours(text) and (lines := _DECISIONS.findall(text))):
        return None
    listed = set(" ".join(lines).split())
    return [index for index, name in enumerate(names) if name in listed]
