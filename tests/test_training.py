"""The lessons, and the adapter that was made from them."""

import json
import re

import gguf
import numpy as np
import pytest

from santa import prompts
from santa.embedded import notes, odds
from santa.embedded.server import ADAPTER
from training import adapter, hunch, lesson

LINE = re.compile(
    rf"deed: (?:I|(.+)) \| (.+) = (?:{'|'.join(odds.GRADES)})"
    r"|cancel: last|check: me|(?:wish|cancel|check): (.+)"
    rf"|insult|{'|'.join(notes.ASIDES)}"
)
FORM = re.compile(r"danger|sad(?:\nname: (\S+))?|fine(?:\nname: (\S+))?((?:\n.+){1,16})")
EXAMPLES = [lesson.Lesson(*pair) for pair in prompts.load("embedded_reading")["examples"]]


def keeps_to_the_form(message, written):
    if message != notes.plain(message) or not (form := FORM.fullmatch(written)):
        return False
    lines = [LINE.fullmatch(line) for line in (form[3] or "").splitlines()[1:]]
    copied = [form[1], form[2], *(words for line in lines if line for words in line.groups())]
    return all(lines) and all(words in message for words in copied if words)


@pytest.mark.parametrize("lessons", [lesson.load(), EXAMPLES], ids=["lessons", "examples"])
def test_the_model_is_taught_only_notes_that_it_may_write(lessons):
    assert {each.notes.split()[0] for each in lessons} == {"danger", "sad", "fine"}
    assert [each.message for each in lessons if not keeps_to_the_form(*each)] == []


@pytest.mark.parametrize("written", ["fine", "fine\nwish: a drum", "sad\nwish: a kite", "ok\nchat"])
def test_a_faulty_lesson_is_noticed(written):
    assert not keeps_to_the_form("I want a kite", written)


def test_the_adapter_was_trained_under_todays_instructions():
    trained_under = gguf.GGUFReader(ADAPTER).fields[gguf.Keys.General.DESCRIPTION].contents()
    assert trained_under == prompts.load("embedded_reading")["instructions"].strip()


def test_the_hunch_was_fitted_to_todays_lessons():
    fitted, shipped = hunch.fit(), json.loads(hunch.WEIGHTS.read_bytes())
    gaps = (abs(fitted.get(key, 0) - shipped.get(key, 0)) for key in fitted | shipped)
    assert max(gaps) < 0.35, "Run: make hunch"  # Rounding differs a little between machines.


def test_added_lessons_are_all_taught_beside_some_others():
    file = min(lesson.FILES)
    added, taught = lesson.load([file]), lesson.course([file])
    assert set(added) < set(taught)
    assert len(set(taught)) == len(taught) == 2 * len(added)
    assert sorted(lesson.course([file], others=0)) == sorted(added)
    assert sorted(lesson.course()) == sorted(lesson.load())


def test_an_adapter_is_read_back_as_it_was_written(tmp_path):
    layer, pair = "model.layers.0.mlp.down_proj", (np.arange(8.0).reshape(2, 4), np.ones((6, 2)))
    adapter.write(tmp_path / "adapter", {layer: pair}, alpha=32, layers=1)
    blank = np.zeros((2, 4)), np.zeros((6, 2))
    adapter.read_into(tmp_path / "adapter", {layer: blank}, layers=1)
    assert all(map(np.array_equal, blank, pair, strict=True))


def test_added_lessons_move_an_adapter_half_of_the_way():
    start, end = {"layer": (np.zeros(2), np.ones(2))}, {"layer": (np.ones(2), np.full(2, 5))}
    assert np.array_equal(adapter.halfway(start, end)["layer"], [[0.5, 0.5], [3, 3]])
