"""Playfair's own code is a dependency, by its contents and part by part."""

import time

from playfair.base.cache import Cache
from playfair.freshness import own_code


def test_only_the_edited_part_changes_state(tmp_path, monkeypatch):
    package, cache = tmp_path / "playfair", Cache(tmp_path)
    monkeypatch.setattr(own_code, "PACKAGE", str(package))
    monkeypatch.setattr(Cache, "of_installation", lambda cache: cache)

    def changes_after(name, text):
        before = own_code.code_states(cache)
        path = package / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink() if text is None else path.write_text(text)
        at_once = own_code.code_states(cache)
        time.sleep(0.05)  # so that the stamps settle, and are remembered
        assert own_code.code_states(cache) == at_once == own_code.code_states(cache)
        return {part for part in before | at_once if before.get(part) != at_once.get(part)}

    package.mkdir()
    assert changes_after("errors.py", "a = 1") == {"", "errors"}
    assert changes_after("drawing/engine/vega.js", "1") == {"", "drawing"}
    assert changes_after("drawing/engine/vega.js", "2") == {"", "drawing"}
    assert changes_after("drawing/engine/vega.js", "2") == set()
    assert changes_after("drawing/__pycache__/draw.pyc", "x") == set()
    assert changes_after("errors.py", None) == {"", "errors"}
