"""A program's source text: how it was saved, and what can be told by reading it."""

import io
import re
import tokenize
from contextlib import suppress
from importlib.util import decode_source

from cpsolve.core.errors import InputError
from cpsolve.core.text import decode

_LONG_QUOTED = r"\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3}|`[^`]*`"
_QUOTED = rf"""(?P<text>{_LONG_QUOTED}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
# Judges define ONLINE_JUDGE and nothing else, so what these guard is not built.
_LOCAL_ONLY = r"#\s*(?:ifndef\s+ONLINE_JUDGE|ifdef\s+(?!ONLINE_JUDGE)\w+)[\s\S]*?#\s*(?:endif|else)"
_HINTS = {
    r"testlib\.h'?(: No such| file not found)": (
        "testlib.h is missing; put it beside the source, or in a folder that CPATH names"
    ),
    r"\b\w*scanf_s\b": "scanf_s is Visual Studio's own, and judges lack it; use scanf",
    r"Missing parentheses in call to 'print'|name '(raw_input|xrange)' is not defined": (
        "this looks like Python 2; port it, or run it with `-- python2 FILE`"
    ),
}


def source_text(data: bytes, ending: str) -> str:
    """The text of a source file. If that is in an older encoding, its ASCII is kept."""
    if b"\0" in data[:200]:
        return decode(data)
    with suppress(SyntaxError, UnicodeError):
        return decode_source(data) if ending == ".py" else data.decode("utf-8-sig")
    # Only in Shift-JIS may a letter end in a backslash, which would hide the next line.
    return data.decode("cp932", errors="replace")


def saved(text: str, ending: str) -> bytes:
    """The bytes to write for the compiler: UTF-8, or what a Python source's coding line says."""
    try:
        lines = io.BytesIO(text.encode()).readline
        encoding = tokenize.detect_encoding(lines)[0] if ending == ".py" else "utf-8"
        return text.encode(encoding, errors="replace")
    except SyntaxError as error:
        raise InputError(f"its coding line cannot be used: {error}") from None


def live_code(text: str, ending: str) -> str:
    """The source less its comments and its parts for local testing. Lines keep their numbers."""
    dead = "#.*" if ending == ".py" else rf"//.*|/\*[\s\S]*?\*/|{_LOCAL_ONLY}"
    return re.sub(
        f"{_QUOTED}|{dead}", lambda found: found["text"] or "\n" * found[0].count("\n"), text
    )


def without_texts(code: str) -> str:
    """The code with every string literal emptied, so that no search matches inside one."""
    return re.sub(_QUOTED, '""', code)


def literals(code: str) -> list[re.Match[str]]:
    """Each string or character literal in the code, quotes included."""
    return list(re.finditer(_QUOTED, code))


def hint(log: str) -> str:
    """What a compiler's or an interpreter's complaint most likely comes from."""
    return "".join(f"; hint: {advice}" for sign, advice in _HINTS.items() if re.search(sign, log))
