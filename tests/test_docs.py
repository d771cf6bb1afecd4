"""The README and the manual are run: `console` blocks in a shell, `pycon` blocks by doctest."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, THOROUGH, cli, every_problem

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def steady(output):
    """The output less what changes from run to run: times, memory, and the widths they set."""
    output = re.sub(
        r"\b[\d.,]+ (ms|s|MB)\b|(?<=seconds\": )[\d.e-]+|(?<=bytes\": )\d+", "#", output
    )
    return [" ".join(line.split()) for line in re.sub("─{9,}", "─", output).strip().splitlines()]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def in_a_shell(command):
    """A plain command of ours at the end of a pipe runs here, where its workers are ready."""
    plain = re.fullmatch(r"(?:(.*) \| )?cpsolve ([-\w ./:,=]*)", command)
    if plain and not THOROUGH:
        given = in_a_shell(plain[1]).stdout if plain[1] else ""
        return cli(*plain[2].split(), stdin=given, merged=True)
    shell = ["bash", "-o", "pipefail", "-c", command]
    return subprocess.run(shell, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.mark.usefixtures("folder")
@pages_with("console")
def test_commands_print_what_is_shown(page):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        done = in_a_shell(command)
        # A command that fails says so in a last line of the manual's own.
        output = done.stdout + (f"[exit {done.returncode}]\n" if done.returncode else "")
        output = re.sub(r"Still working after .*\n", "", output)
        # A line of three dots stands for any lines, but not for that one.
        lines = (
            r"(?:(?!\[exit).*\n)*" if it == "..." else re.escape(it) + "\n" for it in steady(shown)
        )
        printed = "".join(line + "\n" for line in steady(output))
        assert re.fullmatch("".join(lines), printed), f"$ {command}\n{output}"


@pytest.mark.usefixtures("folder")
@pages_with("pycon")
def test_python_examples(page):
    source = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0


@every_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@every_problem
def test_the_pictures_are_what_the_toolkit_draws(problem):
    drawn = cli("export", problem.name, "--example", "--to", "svg").stdout
    assert drawn == (ROOT / "docs" / "images" / f"{problem.name}.svg").read_text()
