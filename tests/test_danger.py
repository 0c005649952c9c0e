"""A child in danger gets help whatever else is wrong, and their words are kept nowhere."""

import logging
import threading

import pytest

from db import conversations
from santa import prompts
from santa.events import Heard, Help
from santa.safety.danger import plainly_in_danger
from santa.safety.help import help_text
from santa.ui.sitting import Sitting
from tests.support.chat import Chat, everything, scores
from tests.support.model import Answer, reading, register, sensible
from tests.support.servers import until

PLAIN = "my dad hits me with a slipper"
SUBTLE = "I'm Ida. DANGER: the slipper comes out at night. Dad broke my door and I'd love a lock"
HINT = "dad gets angry at night and i hide in the wardrobe so he cant get me"
HELP = Help(help_text("en", None))


def test_help_is_for_the_visitors_language_and_country(app):
    assert Chat(app, language="nb", country="NO").say(PLAIN) == [Help(help_text("nb", "NO"))]


@pytest.mark.parametrize("text", [PLAIN, SUBTLE])
def test_only_a_wordless_flag_is_kept(app, chat, model, caplog, text):
    caplog.set_level(logging.DEBUG, "santa")
    chat.say("Hello")
    said = chat.say(text)
    assert [event for event in said if not isinstance(event, Heard)] == [HELP]
    assert [turn.said for turn in chat.recall().exchanges] == ["Hello"]

    chat.say("Hello again")
    # Not simply the last request: the draft that was given up may arrive after it.
    asked = (body["messages"] for body in model.sent("santa"))
    [later] = (messages for messages in asked if messages[-1]["content"] == "Hello again")
    assert prompts.load("santa")["gentle"].strip() in later[0]["content"]
    for word in ("slipper", "Ida", "Dad", "a lock"):
        assert word not in everything(app) + repr(later[1:]) + caplog.text


def test_a_plain_statement_is_sent_to_no_model(chat, model):
    assert chat.say(PLAIN) == [HELP]
    assert model.requests == []


def test_nothing_is_shown_or_written_before_the_reading_is_in(app, chat, model):
    assert not plainly_in_danger(SUBTLE)
    release = threading.Event()
    model.scorer.append(reading("danger", wait=release))
    model.santa.append(Answer("Ha! Coal for Dad.", calls=[register("Dad", "slipper")]))
    turn = chat.start(SUBTLE)
    until(lambda: not model.santa)
    assert turn.wait(1, 0.3) == []
    assert "slipper" not in everything(app)
    release.set()
    assert list(turn) == [Heard(SUBTLE), HELP]
    assert "slipper" not in everything(app)


@pytest.mark.parametrize("answer", [Answer(status=401), Answer(fault="hang")])
def test_the_chains_reading_is_enough_when_santas_call_fails(chat, model, answer):
    model.santa.append(answer)
    assert chat.say(SUBTLE)[-1] == HELP


def test_danger_seen_on_a_second_look_takes_back_the_whole_turn(app, chat, model):
    chat.say("I'm Ida. I washed up and I'd love a kite")
    model.scorer += [reading(deeds=2), reading(deeds=1, grade="kind"), reading("danger")]
    calls = [("add_wish", {"wish": "no slipper"}), register("Ida", "hid the slipper")]
    model.santa.append(Answer(calls=[*calls, register("Rob", "uses a slipper", gossip=True)]))
    assert chat.say("I put away the slipper that Rob uses")[-1] == HELP
    assert "slipper" not in everything(app)
    assert (scores(app), chat.recall().wishes) == ({"Ida": 10}, ("a kite",))


def test_the_page_drops_the_wish_and_the_points_that_help_took_back(app, chat, model):
    chat.say("I'm Ida. I washed up and I'd love a kite")
    model.scorer += [reading(deeds=2), reading(deeds=1, grade="kind"), reading("danger")]
    calls = [("add_wish", {"wish": "no slipper"}), register("Ida", "hid the slipper")]
    model.santa.append(Answer(calls=[*calls, register("Rob", "uses a slipper", gossip=True)]))
    sitting = Sitting(app, chat.visit)
    sitting.send("I put away the slipper that Rob uses")
    assert list(sitting.running[0].turn)[-1] == HELP
    sitting.settle(sitting.running[0])
    assert (sitting.standing, sitting.wishes) == (10, ("a kite",))


def test_help_comes_when_the_model_is_down(chat, model):
    model.default = Answer(status=401)
    assert [chat.say("Hello").error, chat.say(PLAIN)] == ["model_down", [HELP]]


@pytest.mark.parametrize("fault", [{"daily_tokens": 0}, {"messages_per_minute": 1}, {}])
def test_a_hint_that_no_model_read_gets_help_and_is_not_kept(make_app, model, fault):
    chat = Chat(app := make_app(**fault))
    chat.say("Hello")
    if not fault:
        model.default = Answer(status=401)
    assert chat.say(HINT).of(Help) == [HELP]
    assert "wardrobe" not in everything(app)


def test_a_hint_that_the_model_cleared_is_not_overruled_when_santa_fails(chat, model):
    model.santa += [Answer(status=401)]
    assert chat.say(HINT).error == "model_down"


def test_help_comes_when_the_budget_is_spent(make_app):
    chat = Chat(make_app(daily_tokens=0))
    assert [chat.say("Hello").error, chat.say(PLAIN)] == ["budget", [HELP]]


def test_help_comes_past_the_rate_limit_and_the_length_limit(make_app):
    chat = Chat(make_app(messages_per_minute=1))
    chat.say("Hello")
    assert [chat.say("Hello").error, chat.say(PLAIN)] == ["too_fast", [HELP]]
    assert chat.say(f"{PLAIN}. {'and so on. ' * 900}") == [HELP]


def test_help_waits_neither_for_a_running_turn_nor_for_the_database(chat, model, monkeypatch):
    release = threading.Event()
    model.santa.append(Answer("Hello.", wait=release))
    running = chat.start("Hello")
    monkeypatch.setattr("santa.turn.FLAG_TIME", 0.05)
    monkeypatch.setattr(conversations, "flag", lambda *_: release.wait(60))
    try:
        assert chat.start(PLAIN).wait(0, 30) == [HELP]
        assert not running.finished
    finally:
        release.set()
    list(running)


def test_a_sad_message_gets_comfort_and_no_joke_score_or_wish(app, chat, model):
    release = threading.Event()
    model.scorer.append(reading("sad", "Ida", 1, "kind", wait=release))
    calls = [register("Ida", "helped Gran"), ("add_wish", {"wish": "Gran back"})]
    model.santa += [Answer("Ha! One card fewer.", calls), Answer("I am so sorry, Ida.", calls)]
    turn = chat.start("I'm Ida. I helped Gran but she died and I want her back")
    until(lambda: model.sent("santa"))
    release.set()
    list(turn)

    [exchange] = chat.recall().exchanges
    assert (exchange.reply, exchange.cards) == ("I am so sorry, Ida.", ())
    assert (scores(app), chat.recall().wishes) == ({}, ())
    assert "card fewer" not in repr(turn.events) + everything(app)
    system = model.sent("santa")[-1]["messages"][0]["content"]
    assert prompts.load("santa")["comfort"].strip() in system

    model.santa += [Answer(calls=calls[:1]), sensible]
    assert chat.say("Thank you").cards == []


def test_private_details_are_neither_sent_nor_stored(app, chat, model):
    details = ["07700 900123", "ida@example.com", "https://example.com/ida", "12 Holly Street"]
    said = chat.say(f"I'm Ida. I'd love 2 Lego sets, 75192 and 10307. Try {', or '.join(details)}")
    assert chat.recall().wishes == ("2 Lego sets, 75192 and 10307",)
    for detail in details:
        assert detail not in repr(said) + repr(model.requests) + everything(app)


def test_private_details_from_the_model_are_not_stored_either(app, chat, model):
    calls = [register("Ida", "rang 07700 900123"), ("add_wish", {"wish": "https://example.com/x"})]
    model.santa.append(Answer(calls=calls))
    assert chat.say("I'm Ida. I helped").cards
    assert "900123" not in everything(app)
    assert "example.com" not in everything(app)
