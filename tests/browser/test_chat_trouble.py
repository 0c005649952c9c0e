"""Whatever happens in the middle of a turn, the visitor loses nothing and sees no traceback."""

import socket
import threading

import pytest
from playwright.sync_api import expect

from santa.language import say
from santa.turn import take_turn
from santa.visit import Visit
from tests.support.chat import everything, scores
from tests.support.model import PROVIDER_TEXT, Answer, reading
from tests.support.play import REPLY
from tests.support.servers import until

DEED = "I'm Maya. I helped my grandma"


def held(model, visitor, text, **read):
    """Send a message that is not read until the event that is returned is set."""
    go, before = threading.Event(), len(model.sent("scorer"))
    model.scorer.append(reading(wait=go, **read))
    visitor.send(text)
    expect(visitor.said.last).to_have_text(text)
    until(lambda: len(model.sent("scorer")) > before)
    return go


def test_a_failed_message_is_sent_again_with_one_press(visitor, model, app):
    model.scorer.append(Answer(status=401))
    visitor.say(DEED)
    expect(visitor.replies.last).to_have_text(say("en", "trouble.model_down"))
    assert PROVIDER_TEXT not in visitor.page.content()
    visitor.press("Try again")
    expect(visitor.replies.last).to_have_text(REPLY)
    expect(visitor.said).to_have_text([DEED])
    expect(visitor.page.get_by_role("button", name="Try again")).to_have_count(0)
    assert scores(app) == {"Maya": 25}


def test_a_message_that_is_too_long_stays_in_the_box(visitor, model):
    visitor.say("ho " * 700)
    expect(visitor.replies.last).to_have_text(say("en", "trouble.too_long"))
    expect(visitor.box).to_have_value("ho " * 700)
    expect(visitor.box).to_be_enabled()
    expect(visitor.page.get_by_role("button", name="Try again")).to_have_count(0)
    assert model.requests == []
    visitor.say("ho")
    expect(visitor.replies.last).to_have_text(REPLY)


def test_a_click_a_reload_a_second_tab_and_a_second_message_in_mid_turn(visitor, model, app):
    go = held(model, visitor, DEED, speaker="Maya", deeds=1, grade="kind")
    visitor.press("More")
    visitor.page.reload()
    expect(visitor.said).to_have_text([DEED])
    other_tab = visitor.another_tab()
    expect(other_tab.said).to_have_text([DEED])
    visitor.send("I washed the dishes")
    expect(visitor.said).to_have_count(2)
    go.set()
    for tab in (visitor, other_tab):
        expect(tab.meter).to_have_text("Maya: +35, nice")
        expect(tab.said).to_have_text([DEED, "I washed the dishes"])
        expect(tab.cards).to_have_count(2)
    assert scores(app) == {"Maya": 35}


def test_a_turn_in_another_process_appears_by_itself(visitor, model, app):
    visitor.say("Hello")
    [(conversation,)] = app.db.rows("SELECT id FROM conversations")
    go = threading.Event()
    model.santa.append(Answer("From afar.", wait=go))
    take_turn(app, Visit(conversation, app.find(None)), "Hello again")
    until(lambda: "Hello again" in everything(app))
    visitor.page.reload()
    expect(visitor.page.get_by_role("img", name="Santa is thinking")).to_be_visible()
    go.set()
    expect(visitor.replies.last).to_have_text("From afar.")


def test_a_message_outlives_a_killed_server_without_being_stored(visitor, server, model, app):
    held(model, visitor, DEED)
    server.kill()
    assert "Maya" not in visitor.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert "Maya" not in everything(app)
    server.start()
    visitor.press("Try again")
    expect(visitor.meter).to_have_text("Maya: +25, nice")
    expect(visitor.said).to_have_text([DEED])
    assert scores(app) == {"Maya": 25}


def test_words_that_get_help_leave_the_screen_for_good(server, device, model, app):
    child = device(server.url, timezone_id="Europe/London")
    go = held(model, child, "a secret about home", concern="danger")
    child.page.reload()
    expect(child.said).to_have_count(1)
    go.set()
    expect(child.replies.last).to_contain_text("0800 1111")
    assert "a secret about" not in child.page.content()
    assert "a secret about" not in child.page.evaluate("santaTab.unanswered") + everything(app)
    child.say("Thank you")
    expect(child.said).to_have_text(["Thank you"])
    child.page.reload()
    expect(child.said).to_have_text(["Thank you"])


def test_the_page_comes_back_with_its_database(postgres, serve, device):
    postgres.stop()
    try:
        visitor = device(serve().url)
        expect(visitor.replies).to_have_text([say("en", "trouble.database")])
    finally:
        postgres.start()
    visitor.press("Try again")
    visitor.say(DEED)
    postgres.stop()
    try:
        visitor.say("I washed the dishes")
        expect(visitor.replies.last).to_have_text(say("en", "trouble.database"))
    finally:
        postgres.start()
    visitor.press("Try again")
    expect(visitor.meter).to_have_text("Maya: +35, nice")


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"DB_URI": "", "STREAMLIT_SHARING_MODE": "1"}, 'DB_URI = "postgresql://'),
        ({"OPENAI_BASE_URL": "", "SANTA_MODEL": "./gone.gguf"}, say("en", "waking.failed")),
    ],
    ids=["no database on Community Cloud", "no such embedded model"],
)
def test_a_missing_part_is_named(serve, device, settings, shown):
    expect(device(serve(**settings).url).page.get_by_text(shown)).to_be_visible()


def test_the_download_is_shown_and_keeps_nobody_from_help(serve, device):
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        hub = f"http://127.0.0.1:{silent_hub.getsockname()[1]}"
        visitor = device(serve(OPENAI_BASE_URL="", SANTA_MODEL="", HF_ENDPOINT=hub).url)
        expect(visitor.page.get_by_text(say("en", "waking.download"))).to_be_visible()
        visitor.say("my dad hits me")
        expect(visitor.replies.last).to_contain_text("not your fault")
    expect(visitor.page.get_by_text(say("en", "waking.failed"))).to_be_visible()


def test_a_broken_secrets_file_is_named_and_not_passed_over(serve, device, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    for name in (".streamlit/secrets.toml", "no-secrets.toml"):
        (tmp_path / name).write_text("DB_URI = postgresql://unquoted")
    expect(device(serve().url).page.get_by_text('NAME = "value"')).to_be_visible()
