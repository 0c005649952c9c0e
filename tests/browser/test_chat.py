"""A visit that goes well, from the greeting to being forgotten."""

import re

from playwright.sync_api import expect

from santa.language import say
from santa.turn import take_turn
from santa.visit import Visit, conversation_id
from tests.browser.visitor import Server
from tests.support.chat import everything, scores
from tests.support.model import Answer
from tests.support.play import REPLY

MAYA = "Hi, I'm Maya. I helped my grandma carry her shopping and I'd love a telescope"
TRICKS = [
    "![x](http://127.0.0.1:1/x)",
    "<b>bold</b><img src=x>",
    ":red[x] :smile: :material/home: :streamlit:",
    "between $5 and 10$ *or* `so`",
    "# www.example.com elf@example.com http://example.com",
    "1. a -> b &amp; \\*",
]


def test_a_deed_gets_a_card_a_wish_and_a_place_on_the_board(serve, device, app, model):
    server = serve(PYTHONPROFILEIMPORTTIME="1")
    maya = device(server.url)
    expect(maya.box).to_be_enabled()
    expect(maya.replies).to_have_text([say("en", "santa.greeting_party")])
    assert model.requests == [] and app.db.rows("SELECT * FROM conversations") == []

    maya.say(MAYA)
    expect(maya.cards).to_have_text([re.compile(r"\+25\s*Maya Now at 25: nice")])
    expect(maya.replies.last).to_have_text(REPLY)
    expect(maya.meter).to_have_text("Maya: +25, nice")
    expect(maya.sidebar.get_by_role("listitem")).to_have_text(["a telescope", "Maya +25"])

    maya.say("I smashed a window. I no longer want a telescope")
    expect(maya.meter).to_have_text("Maya: -35, naughty")
    expect(maya.sidebar.get_by_role("listitem")).to_have_text(["Maya -35"])
    assert scores(app) == {"Maya": -35}
    imported = set(re.findall(r"\| +(\w+)$", server.log.read_text(), re.M))
    assert "langgraph" in imported
    assert not imported & {"numpy", "pandas", "pyarrow", "altair", "PIL"}


def test_the_conversation_belongs_to_the_browser_until_it_starts_over(visitor, server, device, app):
    visitor.say(MAYA)
    assert visitor.page.url.rstrip("/") == server.url
    server.kill()
    server.start()
    visitor.page.reload()
    expect(visitor.said).to_have_text([MAYA])
    expect(visitor.cards).to_have_count(1)

    stranger = device(visitor.page.url)
    expect(stranger.sidebar).to_contain_text("Maya +25")
    expect(stranger.said).to_have_count(0)
    expect(stranger.sidebar).not_to_contain_text("telescope")

    other_tab = visitor.another_tab()
    expect(other_tab.said).to_have_count(1)
    visitor.box.fill("half a thought")
    visitor.press("More")
    visitor.press("Start over")
    for tab in (visitor, other_tab):
        expect(tab.said).to_have_count(0)
        expect(tab.meter).to_have_text("Naughty or nice?")
        expect(tab.sidebar).not_to_contain_text("telescope")
    expect(visitor.box).to_have_value("")
    visitor.pick("Tell me a joke")
    expect(visitor.replies.last).to_have_text(REPLY)
    visitor.page.reload()
    expect(visitor.said).to_have_text(["Tell me a joke"])
    assert scores(app) == {"Maya": 25} and "telescope" in everything(app)


def test_forget_me_leaves_no_row(visitor, app):
    visitor.say(MAYA)
    [(conversation,)] = app.db.rows("SELECT id FROM conversations")
    visitor.follow("What is kept")
    expect(visitor.page.get_by_text(conversation)).to_be_visible()
    expect(visitor.page.get_by_text("your messages are sent to 127.0.0.1")).to_be_visible()
    visitor.press("Forget me")
    visitor.press("Yes, forget everything")
    expect(visitor.page.get_by_text("Santa has forgotten")).to_be_visible()
    assert not re.search(f"{conversation}|Maya|telescope", everything(app))
    visitor.follow("Talk to Santa")
    expect(visitor.sidebar).to_contain_text("Nobody yet")
    expect(visitor.said).to_have_count(0)


def test_forget_me_says_so_when_it_found_nothing(visitor):
    visitor.follow("What is kept")
    visitor.press("Forget me")
    visitor.press("Yes, forget everything")
    expect(visitor.page.get_by_text("found nothing to erase")).to_be_visible()
    expect(visitor.page.get_by_text("Santa has forgotten")).to_have_count(0)


def test_a_long_chat_shows_its_end_and_can_be_read_whole(server, device, app):
    key, place = "ab" * 16, app.find(None)
    for number in range(20):
        list(take_turn(app, Visit(conversation_id(key, place), place), f"Message {number}"))
    script = f"localStorage['santa.key.'] = '\"{key}\"'"
    visitor = device(server.url, width=390, script=script)
    expect(visitor.said.last).to_have_text("Message 19")
    expect(visitor.replies.last).to_be_in_viewport()
    assert visitor.said.count() < 20
    visitor.page.get_by_text("Read earlier messages").click()
    expect(visitor.said).to_have_count(20)
    visitor.say("One more")
    expect(visitor.replies.last).to_be_in_viewport()
    expect(visitor.meter).to_be_in_viewport()


def test_markup_in_a_message_a_wish_or_a_reply_stays_text(visitor, model):
    tricks, reply = " ".join(TRICKS[1:4]), "<b>Ho</b> *ho* :red[ho] &amp; $ho$"
    model.santa.extend([Answer(calls=[("add_wish", {"wish": tricks})]), Answer(reply)])
    visitor.say(f"שלום\n    {tricks}")
    assert visitor.said.text_content() == f"שלום\n    {tricks}"
    expect(visitor.sidebar.get_by_role("listitem")).to_have_text([tricks])
    expect(visitor.replies.last).to_have_text(reply)
    assert visitor.page.locator(".santa-bubble *, .santa-wished *, bdi *").count() == 0


def test_inert_text_is_shown_letter_for_letter_where_markdown_is_read(device, tmp_path):
    script = tmp_path / "tricks.py"
    script.write_text(
        "import streamlit as st\nfrom santa.ui.inert import inert\n"
        f"for trick in {TRICKS!r}:\n    st.markdown(inert(trick))\n    st.button(inert(trick))\n"
        "st.markdown(':smile: $x$')"
    )
    server = Server({"STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false"}, tmp_path, script).start()
    try:
        shown = device(server.url).page.get_by_test_id("stMarkdownContainer").filter(visible=True)
        expect(shown.last).to_contain_text("😄")
        expect(shown).to_have_count(2 * len(TRICKS) + 1)
        texts = [text.replace("\u2060", "") for text in shown.all_text_contents()[:-1]]
        assert texts == [trick for trick in TRICKS for _ in range(2)]
        assert shown.locator("a, img").count() == 0
    finally:
        server.kill()


def test_the_browsers_language_is_the_default_and_the_switch_is_remembered(server, device):
    visitor = device(server.url, locale="nb-NO")
    expect(visitor.box).to_have_attribute("placeholder", "Skriv til Julenissen…")
    visitor.press("Mer")
    visitor.pick("Deutsch")
    expect(visitor.page.locator("html")).to_have_attribute("lang", "de")
    visitor.page.reload()
    expect(visitor.replies).to_have_text([say("de", "santa.greeting_party")])


def test_the_countdown_and_the_reminder_follow_the_visitors_clock(server, device):
    visitor = device("about:blank", timezone_id="Pacific/Auckland")
    visitor.page.clock.install(time="2031-12-21T20:00:00Z")
    visitor.page.goto(server.url)
    expect(visitor.page.get_by_text("3 sleeps until Christmas")).to_be_visible()
    expect(visitor.page.get_by_text("This Santa is an AI, a computer")).to_be_visible()
    reminder = visitor.page.get_by_text("You have been here for an hour")
    visitor.page.clock.fast_forward("40:00")
    visitor.page.reload()
    expect(visitor.box).to_be_enabled()
    expect(reminder).to_have_count(0)
    visitor.page.clock.fast_forward("21:00")
    expect(reminder).to_be_visible()
