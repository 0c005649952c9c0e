"""The chat page. It is drawn whole first, and then follows the turn by redrawing single slots."""

import time

import streamlit as st

from santa.app import App
from santa.events import Failure
from santa.failures import Trouble
from santa.language import say
from santa.places import Place
from santa.ui import bridge, markup, menu, people
from santa.ui.sitting import Running, Scene, Sitting
from santa.ui.tray import Slot, Tray
from santa.ui.waking import Waking

# It imports the OpenAI client, which the first paint can do without.
lazy from santa import voice

RECENT = 12


def draw(app: App, place: Place, language: str) -> None:
    sitting = sit_down(app, place, language)
    mode = place.list.mode
    st.html(markup.hero(language, place.list.title, bridge.browser().today))
    notice(app, place, language)

    scenes, running = (sitting.scenes[:], sitting.running[:]) if sitting else ([], [])
    current = running[0].scene if running else scenes.pop() if scenes else None
    if current and current.outcome and sitting and sitting.busy_elsewhere:
        scenes, current = [*scenes, current], None
    with st.container(gap=None):
        transcript(language, place, scenes)
        stage = Stage(language, place)
        stage.show(current or (Scene() if sitting and sitting.busy_elsewhere else None))
        queued = (markup.said(language, later.scene.said) for later in running[1:])
        reminder = markup.reminder(language) if sitting and sitting.reminder else ""
        st.html(markup.talk(*queued, reminder))
    waking = Waking(app, language)
    offers = st.empty()  # Takes the last run's buttons away now, and not when this run ends.
    if sitting and not current and not scenes and not sitting.recording:
        with offers.container():
            suggest(sitting, say(language, f"page.suggestions_{mode}").split("|"), language)
    tray = Tray(app, place, language, sitting)
    message_box(app, place, language, sitting)

    if sitting is None:
        return
    if sitting.recording:
        stage.show(Scene(reply=say(language, "page.listening")))
        listen(sitting, language)
        st.rerun()
    if running:
        follow(running[0], stage, waking)
        sitting.settle(running[0])
    if sitting.running or (running and running[0].scene.outcome == "wrong_code"):
        st.rerun()
    last = sitting.last
    # This news came while a turn was followed. Help is not stored, so a reread would wipe it.
    if bridge.news("elsewhere") and last.outcome == "ok":
        sitting.reread()
        st.rerun()
    if last.failed and last.said and last.outcome != "too_long":
        with offers.container():
            retry(sitting, last.said, language)
    tray.refresh()
    app.warm()  # Last, because its imports would slow the drawing.
    while sitting.busy_elsewhere:
        time.sleep(0.5)
        sitting.reread()
        if not st.session_state["sitting"].busy_elsewhere:  # Reading it lets a newer run end this.
            st.rerun()
    waking.keep_showing()


def sit_down(app: App, place: Place, language: str) -> Sitting | None:
    """This person's conversation, or None while it is not known who is talking."""
    visit = people.visit(place, language)
    st.session_state.pop("forgotten", None)
    sitting: Sitting | None = st.session_state.get("sitting")
    if visit is None or st.session_state.get("between_people"):
        st.session_state.pop("sitting", None)
        return None
    if sitting is None or sitting.visit.conversation != visit.conversation:
        st.session_state.pop("sitting", None)
        sitting = st.session_state["sitting"] = Sitting(app, visit)
    sitting.visit = visit
    if not sitting.running and bridge.news("elsewhere"):
        sitting.reread()
    if typed := bridge.news("unanswered"):
        sitting.offer_again(str(typed))
    if bridge.news("hour"):
        sitting.reminder = True
    return sitting


def notice(app: App, place: Place, language: str) -> None:
    words = say(language, "page.notice")
    if not place.list.public:
        words += " " + say(language, "page.notice_keeper")
    with st.container(horizontal=True, vertical_alignment="center", gap=None):
        st.html(f'<p class="santa-notice">{words}</p>')
        menu.link("privacy", place.code)
    if place.list.mode == "family" and app.settings.family_refusal():
        st.warning(say(language, "trouble.family_not_allowed"))
    if place.list.frozen:
        st.info(say(language, "page.frozen"), icon=":material/ac_unit:")


def transcript(language: str, place: Place, scenes: list[Scene]) -> None:
    mode = place.list.mode
    whole = len(scenes) <= RECENT or st.toggle(say(language, "page.earlier"), key="earlier")
    pieces = [markup.reply(language, greeting(language, place))] if whole else []
    for scene in scenes if whole else scenes[-RECENT:]:
        pieces += markup.scene(language, mode, scene)
    st.html(markup.talk(*pieces))


def greeting(language: str, place: Place) -> str:
    if place.child and not st.session_state.get("between_people"):
        return say(language, "page.greeting_child", name=place.child.name.split()[0])
    return say(language, f"santa.greeting_{place.list.mode}")


class Stage:
    """The newest exchange. Each part has a slot, so that new words do not restart a card."""

    def __init__(self, language: str, place: Place) -> None:
        self.language, self.mode = language, place.list.mode
        self.slots: list[Slot] = []

    def show(self, scene: Scene | None) -> None:
        parts = markup.scene(self.language, self.mode, scene, newest=True) if scene else [""] * 3
        drawn = [markup.talk(part) for part in parts]
        self.slots = self.slots or [Slot(html) for html in drawn]
        for slot, html in zip(self.slots, drawn, strict=True):
            slot.show(html)


def follow(running: Running, stage: Stage, waking: Waking) -> None:
    seen, finished = 0, False
    while not finished:
        seen += len(running.turn.wait(seen, timeout=0.5))
        finished = running.turn.finished
        stage.show(running.scene)
        waking.show()


def message_box(app: App, place: Place, language: str, sitting: Sitting | None) -> None:
    refused = place.list.mode == "family" and app.settings.family_refusal(transcription=True)
    st.chat_input(
        say(language, "page.placeholder"),
        key="message",
        accept_audio=bool(app.settings.transcription and not refused),
        disabled=sitting is None,
        submit_mode="disable",
        on_submit=submitted,
    )


def submitted() -> None:
    """A callback runs before the page, so Santa is thinking before anything is drawn."""
    message, sitting = st.session_state["message"], st.session_state.get("sitting")
    if not message or sitting is None:
        return
    if not isinstance(message, str):
        sitting.recording = message.audio.getvalue() if message.audio else None
        message = message.text
    send(sitting, message)


def send(sitting: Sitting, text: str) -> None:
    if sitting.send(text) == Failure("too_long"):
        st.session_state["message"] = text


def suggest(sitting: Sitting, suggestions: list[str], language: str) -> None:
    st.pills(
        say(language, "page.suggestions"),
        suggestions,
        key="suggestion",
        label_visibility="collapsed",
        on_change=lambda: send(sitting, st.session_state["suggestion"] or ""),
    )


def retry(sitting: Sitting, said: str, language: str) -> None:
    label, icon = say(language, "page.retry"), ":material/refresh:"
    st.button(label, "retry", on_click=send, args=(sitting, said), type="primary", icon=icon)


def listen(sitting: Sitting, language: str) -> None:
    with sitting.lock:
        try:
            if sitting.recording:
                sitting.send(voice.transcribe(sitting.app, sitting.recording))
        except voice.Unheard as unheard:
            sitting.remark(say(language, f"page.{unheard.reason}", seconds=voice.MAX_SECONDS))
        except Trouble as trouble:
            sitting.remark(say(language, f"trouble.{trouble.code}"))
        finally:
            sitting.recording = None
