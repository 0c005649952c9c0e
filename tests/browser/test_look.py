"""The page fits a phone, and works by keyboard, with a screen reader and without motion."""

from datetime import date

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from santa.language import languages, say
from santa.ui.markup import countdown
from tests.support.model import Answer
from tests.support.play import REPLY

SIDEWAYS = """[document.documentElement, ...document.querySelectorAll("[data-testid*=ScrollTo]")]
    .some(element => element.scrollWidth > element.clientWidth)"""
ANIMATIONS = """addEventListener("animationstart", event =>
    (window.animations ??= []).push(event.animationName))"""


def serious_faults(page):
    page.wait_for_function("!document.querySelector('[data-stale=true]')")
    page.wait_for_function("document.getAnimations().every(one => one.playState != 'running')")
    return [
        (fault["id"], node["html"][:200])
        for fault in Axe().run(page).response["violations"]
        for node in fault["nodes"]
        if fault["impact"] in ("serious", "critical")
    ]


def test_a_phones_first_screen_shows_santa_his_greeting_and_the_box(server, device):
    for language, height in [("en", 664), *((language, 844) for language in languages())]:
        phone = device(server.url, width=390, height=height, locale=language, is_mobile=True)
        expect(phone.page.get_by_role("radio").first).to_be_visible()
        for part in (phone.page.locator(".santa-hero"), phone.replies, phone.meter, phone.box):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert not phone.page.evaluate(SIDEWAYS)
        phone.press(say(language, "page.wishes"))
        expect(phone.page.get_by_role("dialog").locator(".santa-sheet")).to_be_in_viewport(ratio=1)
        phone.page.close()


def test_every_state_fits_and_has_no_serious_fault(server, device, model):
    for width in (390, 1280):
        visitor = device(server.url, width=width)
        expect(visitor.page.get_by_role("radio").first).to_be_visible()
        assert serious_faults(visitor.page) == []
        visitor.press("More")  # Before there is a chat behind it, which hides contrast from axe.
        expect(visitor.page.get_by_role("dialog")).to_contain_text("Nicest")
        assert serious_faults(visitor.page) == []
        visitor.page.keyboard.press("Escape")
        expect(visitor.page.get_by_role("dialog")).to_have_count(0)
        visitor.say(f"I'm Maya. I helped Tom. Tom broke a cup. I'd love a {'loo' * 50}ng train")
        visitor.say("DANGER")
        model.scorer.append(Answer(status=401))
        visitor.say("Hello?")
        assert not visitor.page.evaluate(SIDEWAYS)
        visitor.press("More")
        expect(visitor.page.get_by_role("dialog")).to_contain_text("Nicest")
        assert serious_faults(visitor.page) == []
        visitor.page.goto(f"{server.url}/privacy")
        expect(visitor.page.get_by_role("button", name="Forget me")).to_be_visible()
        assert serious_faults(visitor.page) == []


def test_a_good_deed_is_celebrated_unless_motion_is_reduced(server, device):
    played = {}
    for motion in ("no-preference", "reduce"):
        visitor = device(server.url, script=ANIMATIONS, reduced_motion=motion)
        visitor.say("I'm Maya. I helped my grandma")
        expect(visitor.meter).to_contain_text("Maya")
        visitor.page.screenshot()  # Draws a frame, in which any animation starts.
        played[motion] = {
            n for n in visitor.page.evaluate("window.animations ?? []") if "santa" in n
        }
    assert played["no-preference"] >= {"santa-spark", "santa-slide"}
    assert played["reduce"] == set()


def test_it_all_works_by_keyboard_and_is_announced(visitor):
    def tab_to(target, key="Tab"):
        expect(target).to_be_enabled()
        for _ in range(40):
            visitor.page.keyboard.press(key)
            if target.evaluate("element => element == document.activeElement"):
                return
        pytest.fail(f"the keyboard never reaches {target}")

    tab_to(visitor.box)
    for count, message in enumerate(["Hello", "Hello again"], start=1):
        expect(visitor.box).to_be_focused()
        visitor.page.keyboard.type(f"{message}\n")
        expect(visitor.replies.filter(has_text=REPLY)).to_have_count(count)
    expect(visitor.page.locator("[aria-live=polite]", has_text=REPLY)).to_have_count(1)
    expect(visitor.box).to_be_focused()
    for name in ("More", "Start over"):
        tab_to(visitor.page.get_by_role("button", name=name))
        visitor.page.keyboard.press("Enter")
    expect(visitor.said).to_have_count(0)


@pytest.mark.parametrize(
    ("language", "day", "shown"),
    [
        ("en", "2027-12-23", "2 sleeps until Christmas"),
        ("en", "2027-12-24", "One more sleep!"),
        ("nb", "2027-12-24", "God jul!"),
        ("en", "2027-12-26", "Merry Christmas!"),
        ("en", "2027-12-27", "364 sleeps until Christmas"),
    ],
)
def test_the_countdown_ends_on_the_languages_own_christmas(language, day, shown):
    assert countdown(language, date.fromisoformat(day)) == shown
