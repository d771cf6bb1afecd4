"""`cpsolve new`"""

from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.contest.catalogue import GALLERY, gallery_files
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.saving import save


@click.command()
@click.argument("file", metavar="FILE.py", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--from", "origin", type=click.Choice(list(gallery_files())), help="Copy this shipped problem."
)
def new(file: Path, origin: str | None) -> Exit:
    """Write a working problem file to start from."""
    if file.suffix != ".py":
        raise InputError(f"a problem file's name ends in .py, as in {file.stem or 'mine'}.py")
    text = (gallery_files()[origin] if origin else GALLERY / "starter.py").read_bytes()
    if file.exists():
        raise InputError(f"{file} exists; name another file")
    save(file, text)
    options.note(f"Wrote {file}. Edit it, and hold its model to its rules: cpsolve audit {file}")
    return Exit.OK
