import pytest

from cpsolve.contest.grid.reading import read_boards
from cpsolve.jobs.generate import generate
from tests.support import cli, every_problem


@every_problem
@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (7, 1), (2, 2), (5, 12), (40, 40)])
def test_every_family_makes_a_readable_board_of_any_shape(problem, shape):
    for family in problem.generator.families():
        text = problem.reader.format.write([generate(problem, family.name, shape, 3, None)])
        assert read_boards(text.encode(), problem.reader.format).boards[0].shape == shape


@every_problem
@pytest.mark.parametrize(
    ("layout", "folder", "suffix"), [("oj", "test", ".out"), ("kattis", "data/secret", ".ans")]
)
def test_a_pack_defeats_every_mistake(problem, layout, folder, suffix, tmp_path):
    done = cli("generate", problem.name, "--pack", tmp_path, "--layout", layout)
    assert done.returncode == 0
    cases = [
        (
            read_boards(path.read_bytes(), problem.reader.format).boards,
            path.with_suffix(suffix).read_text(),
        )
        for path in (tmp_path / folder).glob("*.in")
    ]
    for mistake in problem.mistakes():
        assert mistake.name in done.stdout
        for way in mistake.ways:
            assert any(way(boards) != list(map(int, answers.split())) for boards, answers in cases)


def test_a_pack_overwrites_only_when_asked(tmp_path):
    mine = tmp_path / "test/02-tiniest.out"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert cli("generate", "paper", "--pack", tmp_path).returncode == 2
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "mine")
    assert cli("generate", "paper", "--pack", tmp_path, "--force").returncode == 0
    assert mine.read_text() != "mine"


@pytest.mark.parametrize(
    "option", ["--size=101", "--size=0x3", "--size=big", "--family=?", "--density=2"]
)
def test_bad_options(option):
    done = cli("generate", "paper", option)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (2, "", False)
