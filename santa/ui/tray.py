"""What stays within reach however long the chat gets: the meter, the wishes and the board."""

from contextlib import suppress

import streamlit as st

from santa.app import App
from santa.failures import Trouble
from santa.language import say
from santa.places import Place
from santa.ui import bridge, markup, menu, people
from santa.ui.sitting import Sitting
lazy from santa.ui import keepsakes


class Slot:
    """A place on the page that is sent again only when its HTML changes."""

    def __init__(self, html: str) -> None:
        self.html, self.element = html, st.html(html)

    def show(self, html: str) -> None:
        if html != self.html:
            self.html = html
            self.element.html(html)


class Tray:
    def __init__(self, app: App, place: Place, language: str, sitting: Sitting | None) -> None:
        self.app, self.place, self.language, self.sitting = app, place, language, sitting
        self.before = sitting.standing if sitting else None
        with st.sidebar:
            self.wishes, self.boards = [Slot(self._wishes())], [Slot(self._board())]
        with st.bottom:
            people.picker(place, language)
            with st.container(
                horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"
            ):
                self.meter = Slot(self._meter())
                self._wishes_button()
                self._more_button()

    def refresh(self) -> None:
        """Catch up with a turn that has ended. The board is the page's one query."""
        self.meter.show(self._meter())
        for slot in self.wishes:
            slot.show(self._wishes())
        if self.sitting:
            with suppress(Trouble):  # The last board will do until the database is back.
                self.sitting.board = self.app.boards.get(self.place.list)
        for slot in self.boards:
            slot.show(self._board())

    def _wishes_button(self) -> None:
        label, icon = say(self.language, "page.wishes"), ":material/redeem:"
        with st.popover(label, icon=icon, key="wishes", on_change="rerun"):
            self.wishes.append(Slot(self._wishes()))
            if st.session_state["wishes"] and self.sitting:
                with suppress(Trouble):
                    keepsakes.offer(self.app, self.sitting.visit, self.language)
            else:
                st.space(100)  # A popover that starts out short opens downwards, off the screen.

    def _more_button(self) -> None:
        language = self.language
        with st.popover(say(language, "page.more"), key="more", on_change="rerun"):
            aloud = bridge.chosen("aloud") is True
            st.toggle(say(language, "page.aloud"), aloud, **bridge.choice("aloud", aloud))
            if aloud and not bridge.browser().has_voice:
                menu.small_print(say(language, "page.no_voice"))
            menu.language_switch(language)
            st.button(
                say(language, "page.start_over"),
                icon=":material/restart_alt:",
                on_click=people.start_over,
                args=(self.place,),
            )
            menu.small_print(say(language, "page.start_over_note"))
            if st.session_state["more"]:
                self.boards.append(Slot(self._board()))

    def _meter(self) -> str:
        name, now = (self.sitting.name, self.sitting.standing) if self.sitting else (None, None)
        return markup.meter(self.language, self.place.list.mode, name, now, self.before)

    def _wishes(self) -> str:
        return markup.wish_list(self.language, self.sitting.wishes if self.sitting else ())

    def _board(self) -> str:
        if self.sitting is None or self.sitting.board is None:
            return markup.talk()
        return markup.board(self.language, self.place.list.mode, self.sitting.board)
