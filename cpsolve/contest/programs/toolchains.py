"""From a source file to the command that runs it, with the toolchain on PATH."""

import re
import shutil
import sys
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cpsolve.contest.programs.execute import STACK_BYTES, raise_stack_limit
from cpsolve.contest.programs.sources import saved
from cpsolve.core.errors import InputError
from cpsolve.core.text import listing


class ExtraTime(NamedTuple):
    """What judges customarily add to the time limit for a language."""

    factor: int = 1
    bonus: int = 0

    def of(self, seconds: float) -> float:
        """The time limit for this language, where that for C++ is `seconds`."""
        return seconds * self.factor + self.bonus


PYTHON_TIME, JVM_TIME = ExtraTime(3, 2), ExtraTime(2, 1)


class Recipe(NamedTuple):
    """The commands that build and run one program, and what its language allows."""

    file_name: str  # what the source is saved as in the build folder
    compile: list[str] | None  # run in the build folder
    run: list[str]
    extra_time: ExtraTime = ExtraTime()
    checkable: bool = False  # whether the compiler may have bounds and address checks
    own_stack: bool = False  # whether its stack is large whatever the system's limit


# The copy can still import the original's neighbours.
_AS_MAIN = (
    "import runpy, sys; sys.path[0] = sys.argv.pop(1);"
    "runpy.run_path(sys.argv.pop(1), None, '__main__')"
)
_JVM = ["-Xss256m", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
# A compiler that runs on the JVM is done before the JVM's deeper optimisations of it pay off.
_BRIEF_JVM = "-J-XX:TieredStopAtLevel=1"


def _tool(language: str, *names: str) -> str:
    """The absolute path of the first of these programs that is on PATH."""
    for name in names:
        if found := shutil.which(name):
            return str(Path(found).absolute())
    raise InputError(f"no {language} toolchain: {listing(names, 'or')} is not on PATH")


def _c(source: Path, text: str, folder: Path) -> Recipe:
    return _c_family(source, folder, [_tool("C", "gcc", "clang", "cc")], "main.c")


def _cpp(source: Path, text: str, folder: Path) -> Recipe:
    compiler = _tool("C++", "g++", "clang++", "c++")
    return _c_family(source, folder, [compiler, "-std=gnu++20"], "main.cpp")


def _c_family(source: Path, folder: Path, compiler: list[str], name: str) -> Recipe:
    flags = ["-O2", "-DONLINE_JUDGE", "-Wall", "-Wextra", "-o", "program"]
    flags += ["-iquote", str(source.parent), "-idirafter", str(source.parent)]  # as for testlib.h
    command, run = [*compiler, *flags, *_stack_flags(), name, "-lm"], [str(folder / "program")]
    return Recipe(name, command, run, checkable=True, own_stack=bool(_stack_flags()))


def _stack_flags() -> list[str]:
    """macOS does not let the limit be raised, but its linker can set a program's own stack."""
    return [f"-Wl,-stack_size,{STACK_BYTES:#x}"] if sys.platform == "darwin" else []


def _rust(source: Path, text: str, folder: Path) -> Recipe:
    compiler = [_tool("Rust", "rustc"), "--edition=2021", "-O", "-o", "program", "main.rs"]
    compiler += [f"-Clink-arg={flag}" for flag in _stack_flags()]
    return Recipe("main.rs", compiler, [str(folder / "program")], own_stack=bool(_stack_flags()))


def _go(source: Path, text: str, folder: Path) -> Recipe:
    compiler = [_tool("Go", "go"), "build", "-o", "program", "main.go"]
    return Recipe("main.go", compiler, [str(folder / "program")], ExtraTime(1, 2), own_stack=True)


def _javascript(source: Path, text: str, folder: Path) -> Recipe:
    node = _tool("JavaScript", "node", "nodejs")
    name = "main.mjs" if re.search(r"(?m)^\s*import\s+[\w{*]", text) else "main.cjs"
    # Told of more stack than the system gives, node crashes where it would have raised an error.
    stack = ["--stack-size=200000"] if raise_stack_limit() else []
    return Recipe(name, [node, "--check", name], [node, *stack, str(folder / name)], PYTHON_TIME)


def _python(source: Path, text: str, folder: Path) -> Recipe:
    """The original is run where it can be. A copy is, if it looks for a data file beside itself."""
    same = source.exists() and source.read_bytes().removeprefix(BOM_UTF8) == saved(text, ".py")
    python = _tool("Python", "python3", "python")
    run = [python, "-B", str(source)]
    if not same or ("__file__" in text and "sys.path" not in text):
        run = [python, "-B", "-c", _AS_MAIN, str(source.parent), str(folder / "main.py")]
    return Recipe("main.py", [python, "-m", "py_compile", "main.py"], run, PYTHON_TIME)


def _java(source: Path, text: str, folder: Path) -> Recipe:
    """The file must be named for its public class, and `main` may be in another."""
    code = re.sub(r"//.*|/\*[\s\S]*?\*/|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\])'", " ", text)
    depth, public, main, outer = 0, "Main", None, "Main"
    pattern = r"[{}]|(public\s+)?(?:(?:final|abstract)\s+)*(?<!\.)\bclass\s+([\w$]+)|void\s+main\b"
    for token in re.finditer(pattern, code):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[2] and depth == 0:
            outer = token[2]
            if token[1]:
                public = outer
        elif token[0].startswith("void") and (main is None or outer in (public, "CpsolveDriver")):
            main = outer
    package = re.search(r"^\s*package\s+([\w.]+)\s*;", code, re.MULTILINE)
    entry = f"{package[1] + '.' if package else ''}{main or public}"
    javac = _tool("Java", "javac")
    compiler = [javac, _BRIEF_JVM, "-encoding", "UTF-8", "-d", ".", f"{public}.java"]
    run = [_tool("Java", "java"), *_JVM, "-cp", str(folder), entry]
    return Recipe(f"{public}.java", compiler, run, JVM_TIME, own_stack=True)


def _kotlin(source: Path, text: str, folder: Path) -> Recipe:
    kotlinc = _tool("Kotlin", "kotlinc")
    compiler = [kotlinc, _BRIEF_JVM, "Main.kt", "-include-runtime", "-d", "program.jar"]
    run = [_tool("Java", "java"), *_JVM, "-jar", str(folder / "program.jar")]
    return Recipe("Main.kt", compiler, run, JVM_TIME, own_stack=True)


RECIPES: dict[str, Callable[[Path, str, Path], Recipe]] = {
    ".c": _c,
    **dict.fromkeys((".cpp", ".cc", ".cxx"), _cpp),
    ".py": _python,
    ".java": _java,
    ".kt": _kotlin,
    ".rs": _rust,
    ".go": _go,
    **dict.fromkeys((".js", ".mjs", ".cjs"), _javascript),
}


def for_command(command: list[str]) -> Recipe:
    """A ready command. An interpreter that it starts with still earns its extra time."""
    if not shutil.which(command[0]):
        sources = listing(RECIPES, "or")
        raise InputError(
            f"{command[0]} is not an executable, nor a source file ending in {sources}; "
            "for another language, give the command that runs it: `-- COMMAND` in `stress`"
        )
    name = Path(command[0]).name
    if name.startswith(("python", "pypy")):
        return Recipe("", None, command, PYTHON_TIME)
    return Recipe("", None, command, JVM_TIME if name in ("java", "kotlin") else ExtraTime())
