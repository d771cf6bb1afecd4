"""The judges' own answers, and the boards that are known to break a library."""

from cpsolve.contest.grid.reading import read_boards
from cpsolve.running.limits import Limits
from cpsolve.solving.run import run
from tests.support import CASES, THOROUGH, every_method, needs_cases, some


@needs_cases
@every_method
def test_published_answers(problem, method):
    judged = sorted(CASES.glob(f"{problem.name}/*/*.in"))
    judged = judged if method.name == "flow" else some(judged, 3)
    files = [*judged, *CASES.glob(f"traps/{problem.name}/*.in")]
    reached = 0
    for path in sorted(files):
        lines = path.with_suffix(".out").read_text().strip().splitlines()
        boards = read_boards(path.read_bytes(), problem.reader.format).boards
        for board, line in some(zip(boards, lines, strict=True), 1 + len(boards) // 20):
            result = run(problem.pose(board), method, Limits(120))
            if method.skip_reason(board):
                assert result.status == "skipped"
                assert not getattr(method.engine, "certifies", False), path
            else:
                assert result.final, (path, result)
                assert result.value == int(line.split()[-1]), path
                reached += 1
    assert reached >= (10 if THOROUGH else 4)
