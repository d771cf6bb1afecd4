import os

import pytest

from cpsolve.core.saving import save


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    page = tmp_path / "page.html"
    page.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match=r"No space left on device: '.*/page\.html'"):
        save(page, b"new")
    assert ([*tmp_path.iterdir()], page.read_text()) == ([page], "old")


def test_a_link_and_permissions_are_kept(tmp_path):
    page, link = tmp_path / "page", tmp_path / "link"
    page.touch(mode=0o600)
    link.symlink_to(page)
    save(link, b"new")
    assert (link.is_symlink(), page.read_text(), page.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
