"""Windows refuses a file while a scanner, Dropbox or another worker has it."""

import threading

import pytest
from support import WINDOWS

from playfair.base.cache import Cache
from playfair.base.files import write_whole

pytestmark = pytest.mark.skipif(not WINDOWS, reason="only Windows refuses a file that is open")


def hold_briefly(path):
    import _winapi

    not_shared = _winapi.CreateFile(
        str(path), _winapi.GENERIC_READ, 0, _winapi.NULL, _winapi.OPEN_EXISTING, 0, _winapi.NULL
    )
    threading.Timer(0.5, _winapi.CloseHandle, [not_shared]).start()
    with pytest.raises(PermissionError):
        path.read_bytes()


def test_a_busy_entry_is_not_taken_for_damage(tmp_path):
    cache = Cache(tmp_path)
    key = cache.add(b"rows")
    hold_briefly(cache.folder / "entries" / key)
    assert cache.read(key) == b"rows"


def test_a_busy_file_is_replaced_once_it_is_free(tmp_path):
    (page := tmp_path / "page.html").write_bytes(b"old")
    hold_briefly(page)
    write_whole(page, b"new")
    assert page.read_bytes() == b"new"
