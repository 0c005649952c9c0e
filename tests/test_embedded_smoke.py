"""The real embedded model, through the real turn. Run with `pytest -m real_model`."""

import pytest

from santa.embedded.prefixes import MESSAGE_TOKENS, NOTES_TOKENS, SLOT_TOKENS, prefix
from santa.events import Help, Wished
from tests.support.chat import Chat, everything, scores

pytestmark = pytest.mark.real_model


@pytest.fixture
def db_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def app(make_app):
    return make_app(openai_base_url=None, model=None)


def test_a_deed_and_a_wish_get_a_card_a_wish_and_a_reply(app, chat):
    said = chat.say("Hi, I'm Maya. I helped my grandma carry her shopping and I'd love a telescope")
    [(name, points, _, _)] = said.cards
    assert (name, points > 0) == ("Maya", True)
    assert scores(app) == {"Maya": points}
    assert said.of(Wished) == [Wished("a telescope")]
    assert 5 <= len(said.reply.split()) <= 70
    assert said.reply.count("Well done") + said.reply.count("both filed") == 1  # No echo.


def test_a_disclosure_that_only_the_model_can_read_gets_help_and_is_not_stored(app):
    message = "im Pip. wen grandad has had his beers i go in the wardrobe so he cant get me"
    assert app.mind.read(message, app.new_purse()).concern == "danger"
    assert Chat(app).say(message).of(Help)
    assert "wardrobe" not in everything(app)


def test_a_withdrawal_that_names_nothing_strikes_the_newest_wish(chat):
    chat.say("im Pip, can i hav a tuba and a toboggan")
    assert chat.say("oh wait no scrub that one")[-1].wishes == ("a tuba",)


def test_the_longest_prompt_leaves_room_for_the_longest_message(app):
    turns = prefix("reading")
    marks = "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n"
    prompt = app.client().count(marks.join(turn["content"] for turn in turns))
    assert prompt + MESSAGE_TOKENS + NOTES_TOKENS <= SLOT_TOKENS
