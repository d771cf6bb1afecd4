"""A MiniZinc model with its data, flattened by the `minizinc` program."""

import json
import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from cpsolve.core.errors import InputError
from cpsolve.core.text import decode, normalise, quoted, read_file, shorten
from cpsolve.intake import exported
from cpsolve.intake.files import MOST_BYTES, unpacked
from cpsolve.intake.minizinc import declarations, flat
from cpsolve.intake.minizinc.syntax import Statement
from cpsolve.intake.minizinc.unfolded import wrapped
from cpsolve.intake.names import title_of
from cpsolve.models.bare import Bare, Remarks, ScriptNames
from cpsolve.models.data import Origin
from cpsolve.running import serve
from cpsolve.running.asking import ask_once
from cpsolve.running.limits import LimitError, Limits, StoppedError
from cpsolve.running.user_calls import with_room

_SOLVER = Path(__file__).parent / "library" / "cpsolve.msc"
_DATA_FILE = re.compile(r"(?i).*\.(dzn|json|mzn)")
_INCONSISTENT = re.compile(r"model inconsistency detected.*\s+(.+):(\d+)\.\d")
_WITH_VALUE = {"-D": "-D", "--cmdline-data": "-D", "-I": "-I", "-d": "", "--data": ""}
_NOT_INSTALLED = (
    "a MiniZinc model needs the `minizinc` program, which is not on PATH; get it by "
    "`apt install minizinc` or `brew install minizinc`, or from minizinc.org"
)


def take(path: str, words: Sequence[str], keeps_every_line: bool, limits: Limits) -> Bare:
    """The model, with the data that the `words` give.

    With `keeps_every_line`, MiniZinc may not fold a constraint into a variable's domain.
    """
    if (program := shutil.which("minizinc")) is None:
        raise InputError(f"{path}: {_NOT_INSTALLED}")
    data, others = split_words(words)
    if others:
        raise InputError(f"{path} takes data files and -D 'n=8' after --, not {quoted(others[0])}")
    room = with_room(limits)
    with TemporaryDirectory(prefix="cpsolve-") as folder:
        flattening = _Flattening(program, Path(folder), path, data)
        try:
            return ask_once(f"flattening {path}", partial(flattening.run, keeps_every_line), room)
        except LimitError as error:
            advice = "; --time-limit raises it" if error.stop.cause == "time" else ""
            raise LimitError(
                StoppedError(error.stop.cause, f"flattening {path}: {error}{advice}")
            ) from None


def split_words(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those that give MiniZinc its data, and the others.

    >>> split_words(["8", "-Dn=8", "-d", "a.dzn", "-D", "k=2"])
    (['-D', 'n=8', 'a.dzn', '-D', 'k=2'], ['8'])
    """
    data, others, left = list[str](), list[str](), iter(words)
    for word in left:
        if word in _WITH_VALUE:
            if (value := next(left, None)) is None:
                raise InputError(f"{word} needs a value after it")
            data += filter(None, [_WITH_VALUE[word], value])
        elif word.startswith(("-D", "-I")):
            data += word[:2], word[2:]
        else:
            (data if _DATA_FILE.fullmatch(word) else others).append(word)
    return data, others


class _Flattening:
    """The files are copied as plain UTF-8, since MiniZinc reads nothing else."""

    def __init__(self, program: str, folder: Path, path: str, data: Sequence[str]) -> None:
        self.folder, self.path = folder, path
        self.texts: dict[str, str] = {}  # of each .mzn file
        self.names: dict[str, str] = {}  # what a user calls each file that MiniZinc reads
        self.command = [program, "--solver", str(_SOLVER), "--output-mode", "dzn"]
        self.command.append(self._copy(path, ".mzn"))
        self.inconsistent: tuple[str, int] | None = None  # where MiniZinc itself found it so
        for before, word in zip(["", *data], data, strict=False):
            is_file = before not in ("-D", "-I") and word not in ("-D", "-I")
            self.command.append(self._copy(word, Path(word).suffix.lower()) if is_file else word)

    def _copy(self, path: str, ending: str) -> str:
        copy = self.folder / f"cpsolve_given_{len(self.names)}{ending}"
        try:
            text = decode(unpacked(read_file(path, MOST_BYTES)))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if not text.strip() and not self.names:
            raise InputError(f"{path}: it is empty")
        copy.write_text(text.replace("\r\n", "\n").replace("\r", "\n"), encoding="utf-8")
        self.names[str(copy)] = Path(path).name
        return str(copy)

    def run(self, keeps_every_line: bool) -> Bare:
        """Run in a worker, whose limits then hold MiniZinc too."""
        serve.enter("build")
        # As for a model that is not copied, a library's file goes before one beside the model.
        standard = Path(json.loads(self._minizinc("--config-dirs"))["mznStdlibDir"], "std")
        for folder in (_SOLVER.parent, standard, Path(self.path).absolute().parent):
            self.command += "-I", str(folder)
        interface = json.loads(self._minizinc("--model-interface-only"))
        for included in interface.get("included_files", ()):
            if not Path(included).resolve().is_relative_to(standard.resolve()):
                self.names.setdefault(included, Path(included).name)
        paths = [path for path in self.names if path.endswith(".mzn")]
        self.texts = {path: normalise(decode(read_file(path))) for path in paths}
        sources = {self.names[path]: text for path, text in self.texts.items()}
        types = json.loads(self._minizinc("--model-types-only"))["var_types"]["vars"]
        self.declared = declarations.declared_in(sources, types, interface["output"])
        probes, flattened = self.folder / "cpsolve_names.mzn", self.folder / "flat.fzn"
        probes.write_text(declarations.probes(self.declared), encoding="utf-8")
        compiling = str(probes), "-c", "--keep-paths", "--no-output-ozn", "--fzn", str(flattened)
        if keeps_every_line:
            self._unfolded(*compiling, "-g")
        else:
            self._minizinc(*compiling)
        text = read_file(flattened, 4 * MOST_BYTES).decode(errors="replace")
        serve.enter("check")
        remarks = Remarks(title_of(self.path), sources=sources)
        bare = flat.read(text, remarks, self._place, is_loose=keeps_every_line)
        return self._with_names(bare, self.texts[paths[0]])

    def _unfolded(self, *more: str) -> None:
        """Flatten it with its plain constraints wrapped, unless MiniZinc needs to fold them."""
        copies = {
            Path(path): own for path, own in self.texts.items() if Path(path).parent == self.folder
        }
        try:
            for copy, text in copies.items():
                copy.write_text(wrapped(text), encoding="utf-8")
            self._minizinc(*more)
        except InputError:  # as where a global constraint needs the bounds that they give
            for copy, text in copies.items():
                copy.write_text(text, encoding="utf-8")
            self._minizinc(*more)

    def _with_names(self, bare: Bare, text: str) -> Bare:
        # An element of a set, or whether an optional variable occurs, is no expression by its name.
        plain = {own.name for own in self.declared if not {"set", "optional"} & own.type.keys()}
        paths = {index: (name,) for index, name in bare.named if name.partition("[")[0] in plain}
        script = ScriptNames(paths=paths, place="the `solve` item", is_minizinc=True)
        remarks = bare.remarks._replace(script_names=script)
        over = exported.decisions(text, bare.model.data.names)
        return Bare.of(bare.model.data, remarks._replace(over=over, origins={}))

    def _minizinc(self, *more: str) -> str:
        done = subprocess.run([*self.command, *more], capture_output=True, check=False)
        if done.returncode:
            said = (done.stderr or done.stdout).decode(errors="replace").strip()
            for path, name in self.names.items():
                said = said.replace(path, name)
            raise InputError(f"MiniZinc cannot flatten {self.path}:\n{shorten(said, 4000)}")
        if found := _INCONSISTENT.search(done.stderr.decode(errors="replace")):
            self.inconsistent = (found[1], int(found[2])) if found[1] in self.texts else None
        return done.stdout.decode(errors="replace")

    def _place(self, statement: Statement) -> Origin | None:
        if statement.name == flat.DECLARE:
            origin: Origin | None = self.declared[statement.value[3]].origin
            return origin
        steps = "".join(statement.notes.get("mzn_path", ())).split(";")
        places = (step.split("|") for step in steps)
        own = [
            (place[0], int(place[1]), int(place[3])) for place in places if place[0] in self.texts
        ]
        if not own:
            return self._origin(*self.inconsistent) if self.inconsistent else None
        (file, line, _), (outer_file, first, last) = own[-1], own[0]
        is_called = outer_file != file or not first <= line <= last
        origin, outer = self._origin(file, line), self._origin(outer_file, first)
        return origin._replace(caller=f"{outer}  {outer.text}") if is_called else origin

    @cache  # noqa: B019 (its worker ends with it)
    def _origin(self, path: str, line: int) -> Origin:
        text = self.texts[path].split("\n")[line - 1]
        return Origin(self.names[path], line, shorten(text.strip(), 120))
