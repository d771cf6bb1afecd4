"""The simplest layout that fits all of some inputs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise, permutations, product
from typing import NamedTuple

from cpsolve.contest.layouts.layout import ONE, Block, Count, Layout, Row, Table, number

_MOST_UNCOUNTED = 3  # blocks whose size nothing before them tells
_MOST_BLOCKS, _MOST_TRIES = 60, 3000
_MOST_TAGS, _MOST_KEYWORDS = 4, 8
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")


class _Sample(NamedTuple):
    """An input, read as far as the blocks so far go."""

    lines: Sequence[str]
    start: int
    tables: tuple[Table, ...] = ()

    @property
    def goes_on(self) -> bool:
        return any(map(str.strip, islice(self.lines, self.start, None)))

    def after(self, block: Block) -> "_Sample":
        table = block.read(self.lines, self.start, self.tables)
        return _Sample(self.lines, self.start + len(table), (*self.tables, table))


def layouts_of(texts: Sequence[str]) -> list[Layout]:
    """A few that fit them all, with as few sizes left unexplained as can be; or none."""
    every = [text.splitlines() for text in texts]
    may_have_cases = all(own and (number(own[0].strip()) or 0) > 0 for own in every)
    for uncounted, has_cases in product(range(_MOST_UNCOUNTED + 1), (False, True)):
        if may_have_cases or not has_cases:
            samples = [_Sample(lines, 1 if has_cases else 0) for lines in every]
            tried = islice(_grown(Layout((), has_cases), samples, uncounted), _MOST_TRIES)
            if first := next((own for own in tried if _reads_all(own, texts)), None):
                # Blocks that look alike, as edges and queries do, may part anywhere.
                turned = (first._replace(blocks=own) for own in _parted_otherwise(first.blocks))
                return [first, *(own for own in turned if _reads_all(own, texts))]
    return []


def _parted_otherwise(blocks: tuple[Block, ...]) -> Iterator[tuple[Block, ...]]:
    """The blocks with two alike ones turned round, or with a row passed between them."""
    for at, pair in enumerate(pairwise(blocks)):
        for (one, other), rows in product(permutations(pair), (0, -1, 1)):
            if (
                one.width == other.width
                and one.height
                and other.height
                and ONE not in (one.height, other.height)
            ):
                first = one._replace(height=one.height._replace(plus=one.height.plus + rows))
                second = other._replace(height=other.height._replace(plus=other.height.plus - rows))
                yield *blocks[:at], first, second, *blocks[at + 2 :]


def _grown(layout: Layout, samples: Sequence[_Sample], uncounted: int) -> Iterator[Layout]:
    """Each way to read on into the samples' first cases, the likeliest first."""
    if len(layout.blocks) == _MOST_BLOCKS or not any(own.goes_on for own in samples):
        return
    for block in _next_blocks(layout, samples):
        is_counted = block.width is not None or block.own_count is not None
        left = uncounted - [block.height is not None, is_counted].count(False)
        if left < 0:
            continue
        with suppress(ValueError):
            further = [sample.after(block) for sample in samples]
            if whole := _with_habits(block, [sample.tables[-1] for sample in further]):
                longer = layout._replace(blocks=(*layout.blocks, whole))
                yield longer
                yield from _grown(longer, further, left)


def _next_blocks(layout: Layout, samples: Sequence[_Sample]) -> Iterator[Block]:
    headers = [
        (index, column)
        for index, block in reversed(list(enumerate(layout.blocks)))
        if block.is_header
        for column in range(len(samples[0].tables[index][0]))
        if all(number(own.tables[index][0][column]) is not None for own in samples)
    ]
    forms = ((0, 1), (-1, 1), (1, 1), (0, 2))
    counts = [Count(header, *form) for form, header in product(forms, headers)]
    longest = max(samples, key=lambda own: len(own.lines) - own.start)
    line = "".join(longest.lines[longest.start :][:1])
    for height in (*counts, ONE, *([] if layout.has_cases else [None])):
        widths = list(counts)
        if height and height.header:  # a triangle
            widths += (Count(height.header, plus, 1, -1) for plus in (0, -1))
            widths.append(Count(height.header, 1, 0, 1))
        yield from (Block(height, width, between) for between in (" ", "") for width in widths)
        yield from (Block(height, None, own_count=column) for column in range(3))
        yield Block(height, Count(None, len(line.strip())), "")
        yield Block(height, None, "")
        yield Block(height, Count(None, len(line.split())))
        if height is not None:  # or else these could be any lines at all, with counts among them
            yield Block(height, None)


def _with_habits(block: Block, tables: Sequence[Table]) -> Block | None:
    """The block with its tags or its alphabet; or None if it fits these rows only by chance."""
    rows = [row for table in tables for row in table]
    if not rows or (block.own_count is not None and len(set(map(len, rows))) == 1):
        return None
    if block.width is None or block.width.header is None:
        is_text = all(len(row) == 1 or not block.separator for row in rows) and _is_text(rows)
        if is_text == bool(block.separator):  # a text is read by letters, and nothing else is
            return None
    if block.separator:
        tags = {row[:1] for row in rows}
        is_tagged = block.has_columns and block.height != ONE and 1 < len(tags) <= _MOST_TAGS
        return block._replace(is_tagged=is_tagged and max(map(len, rows)) > 1)
    letters = Counter(letter for row in rows for letter in row)
    return block._replace(alphabet="".join(letter for letter, _ in letters.most_common()))


def _is_text(rows: Sequence[Row]) -> bool:
    """Whether these words are neither numbers nor a few keywords."""
    words = set(map("".join, rows))
    are_numbers = all(number(word) is not None or _DECIMAL.fullmatch(word) for word in words)
    are_bits = set("".join(words)) <= set("01")
    return len(words) > _MOST_KEYWORDS and (are_bits or not are_numbers)


def _reads_all(layout: Layout, texts: Sequence[str]) -> bool:
    try:
        for text in texts:
            layout.read(text)
    except ValueError:
        return False
    return True
