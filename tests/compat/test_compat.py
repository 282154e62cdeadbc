"""Nothing that was released is dropped or renamed; additions pass."""
import pytest

import interface

PINNED = {"commands x": ["a", "b"], "columns a": ["x", "sum"], "exit x": ["2"]}


def test_all_that_was_released_is_still_there():
    released = interface.read()
    assert {key.split()[0] for key in released} == {
        "action", "choices", "columns", "commands", "exit", "json", "options", "settings",
        "variants"}
    assert list(interface.breaks(released, interface.observe())) == []


@pytest.fixture
def pinned(tmp_path, monkeypatch):
    monkeypatch.setattr(interface, "RELEASED", tmp_path / "released.txt")
    interface.write(PINNED)


def test_a_refresh_adds(pinned):
    now = {**PINNED, "commands x": ["c", "b", "a"], "columns a": ["x", "sum", "n"], "json a": ["k"]}
    assert interface.refresh(now) == []
    assert interface.read() == now


@pytest.mark.parametrize("key, words", [
    ("commands x", ["a", "bee"]), ("commands x", None), ("columns a", ["x"]),
    ("columns a", ["sum", "x"]), ("columns a", ["x", "n", "sum"]), ("exit x", ["1"])])
def test_a_loss_is_named_and_cannot_be_refreshed_away(pinned, key, words):
    now = {name: value for name, value in {**PINNED, key: words}.items() if value}
    assert [line.split(":")[0] for line in interface.refresh(now)] == [key]
    assert interface.read() == PINNED
