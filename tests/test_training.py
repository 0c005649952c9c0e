"""The lessons, and the adapter that was made from them."""

import re

import gguf
import pytest

from santa import prompts
from santa.embedded import notes, odds
from santa.embedded.server import ADAPTER
from training import lesson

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
