"""A program that reads or writes a file, as for local testing, in place of the standard streams.

The file's name becomes a link to the stream. Runs that share the folder then stay apart.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cpsolve.core.errors import InputError
from cpsolve.core.text import quoted
from cpsolve.running.execute import Execution
from cpsolve.running.sources import literals

OPENS_A_FILE = re.compile(
    r"\b(freopen|fopen|[io]?fstream|open|Open|Create|setIn|setOut|File\w*|PrintWriter\s*\(\s*\"|"
    r"\w+FileSync|create\w+Stream|read_to_string|read_text)"
)
_REPLACES = {
    "input": re.compile(r"freopen\s*\(.*stdin|stdin\s*=\s*open\b|setIn\s*\("),
    "output": re.compile(r"freopen\s*\(.*stdout|stdout\s*=\s*open\b|setOut\s*\(.*File"),
}
_FILE_NAME = re.compile(
    r"(?i)[^%\n]*\.(txt|in|inp|out|ans|dat)|(\./)?dev/std(in|out)|(in|out)(put)?"
)
_FOR_WRITING = re.compile(r"(?i)out[^/\\]*$|\.ans$")
_WRITE_MODE = re.compile(r"\s*,\s*(mode\s*=\s*)?[\"'][wa]")


def redirect(name: str, code: str, folder: Path, probe: Callable[[], Execution]) -> list[str]:
    """Link what the probing runs show to be needed, and give a warning for each such file."""
    if not OPENS_A_FILE.search(code):
        return []
    reading, writing = _named_files(code)
    for path in (it for it in (*reading, *writing) if _is_inside(it)):
        with suppress(OSError):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
    before = _files(folder)
    ran, notes = probe(), []
    if not ran.read_input:
        linked = [it for it in reading if _is_inside(it) and _link(folder / it, "/dev/stdin")]
        plain, ran = ran, probe() if linked else ran
        if linked and (ran.stop or "/dev/stdin" not in code or ran.output != plain.output):
            notes.append(f"reads {quoted(linked[0])}, so it was given the input there")
        elif not linked and "/dev/stdin" not in code:
            _refuse(name, code, "input", reading)
    if not ran.output.strip():
        made = [it for it in _files(folder) - before if it.stat().st_size]
        if len(made) > 1:  # the others are logs
            made = [it for it in made if _FOR_WRITING.search(it.name)]
        if len(made) == 1:
            made[0].unlink()
            _link(made[0], "/dev/stdout")
            shown = quoted(str(made[0].relative_to(folder)))
            notes.append(f"writes {shown}, so its answer was taken from there")
        elif not ran.stop or not all(map(_is_inside, writing)):
            _refuse(name, code, "output", writing)
    return [f"{name} {it}; a judge that uses the standard streams will reject it" for it in notes]


def _named_files(code: str) -> tuple[list[str], list[str]]:
    """Those that it seems to read, and those that it seems to write."""
    found: tuple[list[str], list[str]] = [], []
    for literal in literals(code):
        path = literal[0][1:-1].replace("\\\\", "\\")
        opened = re.search(
            r"(?i)(open|stream|reader|file\w*)\s*\w*\(\s*r?$", code[: literal.start()][-40:]
        )
        if (opened or _FILE_NAME.fullmatch(path)) and path and not path.startswith("/dev/"):
            found[bool(_FOR_WRITING.search(path) or _WRITE_MODE.match(code, literal.end()))].append(
                path
            )
    # TASK ".inp" is put together by the compiler.
    stems = re.findall(r"#\s*define\s+\w+\s+\"([\w-]+)\"", code)
    whole = [stem + it for it in found[0] if re.fullmatch(r"\.\w+", it) for stem in stems]
    return [*whole, *(it for it in found[0] if not re.fullmatch(r"\.\w+", it))], found[1]


def _is_inside(path: str) -> bool:
    return not Path(path).is_absolute() and ".." not in Path(path).parts and "\0" not in path


def _link(path: Path, stream: str) -> bool:
    with suppress(OSError):
        path.symlink_to(stream)
        return True
    return False


def _files(folder: Path) -> set[Path]:
    every = (Path(root, it) for root, _, names in os.walk(folder) for it in names)
    return {it for it in every if not it.is_symlink()}


def _refuse(name: str, code: str, stream: str, paths: list[str]) -> None:
    """If the source shows that the stream is replaced by a file that is out of our reach."""
    outside = [it for it in paths if not _is_inside(it)]
    found = _REPLACES[stream].search(code) or (outside and re.search(re.escape(outside[0]), code))
    if found:
        line = code.count("\n", 0, found.start()) + 1
        raise InputError(
            f"{name}, line {line}: its {stream} goes through a file that is outside its folder, or "
            f"whose name is not written out; use standard {stream}, as the judge will"
        )
