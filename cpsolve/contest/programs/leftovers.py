"""A program that reads or writes a file, as for local testing, in place of the standard streams.

The file's name becomes a link to the stream. Runs that share the folder then stay apart.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from pathlib import Path

from cpsolve.contest.programs.execute import Execution
from cpsolve.contest.programs.sources import literals
from cpsolve.core.errors import InputError
from cpsolve.core.text import quoted

OPENS_A_FILE = re.compile(
    r"\b(freopen|fopen|[io]?fstream|open|Open|Create|setIn|setOut|File\w*|PrintWriter\s*\(\s*\"|"
    r"\w+FileSync|create\w+Stream|read_to_string|read_text)"
)
_OPENS = {
    "input": re.compile(
        r"freopen\s*\(.*stdin|setIn\s*\(|ifstream|File(Reader|InputStream)|readFileSync\s*\((?!0)|"
        r"\bf?[oO]pen\s*\((?!0|.*,\s*[\"'][wa])"
    ),
    "output": re.compile(r"freopen\s*\(.*stdout|stdout\s*=\s*open\b|setOut\s*\(.*File|ofstream"),
}
_FILE_NAME = re.compile(
    r"(?i)[^%\n]*\.(txt|in|inp|out|ans|dat)|(\./)?dev/std(in|out)|(in|out)(put)?"
)
_FOR_ANSWERS = re.compile(
    r"(?i)((?<![a-z])(out|ans|res)|output)[^/\\]*(?<!\.in)(?<!\.inp)$|stdout$"
)
_WRITE_MODE = re.compile(r"\s*,\s*(mode\s*=\s*)?[\"'][wa]")
_NOT_FOUND = re.compile(rb"(?i)no such file|not ?found|permission")
_MOST_NAMES = 200


def redirect(name: str, code: str, folder: Path, probe: Callable[[], Execution]) -> list[str]:
    """Link what the runs on a sample show to be needed, and give a warning for each such file."""
    if not OPENS_A_FILE.search(code):
        return []
    reading, writing = _named_files(code)
    for path in filter(_is_inside, (*reading, *writing)):
        with suppress(OSError):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
    before = _files(folder)
    ran, notes = probe(), []
    if not ran.read_input:
        linked = [path for path in reading if _is_inside(path) and not (folder / path).exists()]
        without_files = _what_shows(ran, _files(folder) - before)
        for path in linked:
            with suppress(OSError):
                (folder / path).symlink_to("/dev/stdin")
        if linked and _what_shows(ran := probe(), _files(folder) - before) != without_files:
            notes.append(f"reads {quoted(linked[0])}, so it was given the input there")
        elif "/dev/stdin" not in code and not _failed_otherwise(ran):
            _refuse(name, code, "input")
    if not ran.output.strip():
        if answers := _file_of_answers(_files(folder) - before, code):
            answers.unlink()
            answers.symlink_to("/dev/stdout")
            shown = quoted(str(answers.relative_to(folder)))
            notes.append(f"writes {shown}, so its answer was taken from there")
        elif not (all(map(_is_inside, writing)) or _failed_otherwise(ran)):
            _refuse(name, code, "output")
    warning = "a judge that uses the standard streams will reject it"
    return [f"{name} {note}; {warning}" for note in notes]


def _file_of_answers(new_files: set[Path], code: str) -> Path | None:
    """Which of the files that a run made holds its answers, if exactly one seems to."""
    written = [path for path in new_files if path.stat().st_size]
    if len(written) > 1 or not _OPENS["output"].search(code):
        # Some may be logs, so go by their names.
        written = [path for path in written if _FOR_ANSWERS.search(path.name)]
    return written[0] if len(written) == 1 else None


def _what_shows(ran: Execution, written: set[Path]) -> list[object]:
    """All by which one run can be told from another."""
    return [ran.output, bool(ran.stop), ran.read_input, *map(Path.read_bytes, sorted(written))]


def _failed_otherwise(ran: Execution) -> bool:
    """Whether the run failed with a complaint that is not about a missing file."""
    return bool(ran.stop and ran.errors.strip() and not _NOT_FOUND.search(ran.errors))


def _named_files(code: str) -> tuple[list[str], list[str]]:
    """Those that it seems to read, and those that it seems to write."""
    reading: list[str] = []
    writing: list[str] = []
    for literal in literals(code):
        path, before = literal[0][1:-1].replace("\\\\", "\\"), code[: literal.start()][-40:]
        if before.rstrip().endswith("+"):  # as after the program's own folder
            path = path.removeprefix("/")
        opened = re.search(r"(?i)(open|stream|reader|file\w*)\s*\w*\(\s*r?$", before)
        if (opened or _FILE_NAME.fullmatch(path)) and path and not path.startswith("/dev/"):
            if _FOR_ANSWERS.search(path) or _WRITE_MODE.match(code, literal.end()):
                writing.append(path)
            else:
                reading.append(path)
    # An ending alone, as in `name + ".in"`, is joined to a text, or to a macro's argument.
    endings = [path for path in reading if re.fullmatch(r"\.\w+", path)]
    stems = map("".join, re.findall(r"[\"']([\w-]+)[\"']|\((\w+)\)", code)) if endings else ()
    whole = [path for path in reading if path not in endings]
    whole += [stem + ending for stem, ending in product(stems, endings)]
    return list(dict.fromkeys(whole))[:_MOST_NAMES], writing


def _is_inside(path: str) -> bool:
    return not Path(path).is_absolute() and ".." not in Path(path).parts and "\0" not in path


def _files(folder: Path) -> set[Path]:
    every = (Path(root, name) for root, _, names in os.walk(folder) for name in names)
    return {path for path in every if not path.is_symlink()}


def _refuse(name: str, code: str, stream: str) -> None:
    """Raise if the source shows that a file, which is out of our reach, replaces the stream."""
    if found := _OPENS[stream].search(code):
        line = code.count("\n", 0, found.start()) + 1
        raise InputError(
            f"{name}, line {line}: its {stream} goes through a file that is outside its folder, or "
            f"whose name is not written out; use standard {stream}, as the judge will"
        )
