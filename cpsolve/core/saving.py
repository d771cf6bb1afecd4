"""Files that are written whole or not at all."""

import os
import shutil
from pathlib import Path


def save(path: Path, data: bytes) -> None:
    """Replace a file at a stroke, so that a failed write leaves the old one."""
    if path.exists() and not path.is_file():  # a pipe or a device has no contents to lose
        path.write_bytes(data)
        return
    target = path.resolve()  # a link stays a link
    partial = target.with_name(f".{target.name[:200]}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)
