"""A program's source text: how it was saved, and what can be told by reading it."""

import io
import re
import tokenize
from contextlib import suppress

from cpsolve.core.errors import InputError
from cpsolve.core.text import decode

_LONG_QUOTED = r"\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3}|`[^`]*`"
_QUOTED = rf"""(?P<text>{_LONG_QUOTED}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
# Judges define ONLINE_JUDGE and nothing else, so what these guard is not built.
_LOCAL_ONLY = r"#\s*(?:ifndef\s+ONLINE_JUDGE|ifdef\s+(?!ONLINE_JUDGE)\w+)[\s\S]*?#\s*(?:endif|else)"
# Each encoding, and what shows that text is in it. `core.text.decode` will not do here: it often
# misses Shift-JIS in a short comment, where a letter may end in a backslash and hide the next line.
_LEGACY = {"cp932": "[\u3041-\u30ff]{2}", "cp949": "[\uac00-\ud7a3]{2}"}
_HINTS = {
    r"\b\w*scanf_s\b": "scanf_s is Visual Studio's own, and judges lack it; use scanf",
    r"Missing parentheses in call to 'print'|name '(raw_input|xrange)' is not defined": (
        "this looks like Python 2; port it, or run it with `-- python2 FILE`"
    ),
}


def source_text(data: bytes, ending: str) -> str:
    """The text that its own compiler would have read."""
    if b"\0" in data[:200]:
        return decode(data)
    with suppress(SyntaxError, UnicodeError):
        return data.decode(python_encoding(data) if ending == ".py" else "utf-8-sig")
    for encoding, sign in (*_LEGACY.items(), ("cp932", "[\u3041-\u9fff]([\u3041-\u9fff]|\r?\n)")):
        with suppress(UnicodeError):
            if re.search(sign, text := data.decode(encoding)):
                return text
    return data.decode("cp1250", errors="replace")


def python_encoding(data: bytes) -> str:
    """The encoding of a Python source, by its coding line or its byte-order mark."""
    return tokenize.detect_encoding(io.BytesIO(data).readline)[0]


def saved(text: str, ending: str) -> bytes:
    """The bytes to write for the compiler: UTF-8, or what a Python source's coding line says."""
    try:
        encoding = python_encoding(text.encode()) if ending == ".py" else "utf-8"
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
