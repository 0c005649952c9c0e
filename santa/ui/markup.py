"""The HTML of the pieces that are drawn with assets/page.css. All text is escaped here."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from html import escape
from urllib.parse import quote

from santa.boards import Board
from santa.events import Unwished, Verdict, Wished
from santa.language import say
from santa.rules import Mode, place
from santa.ui.bridge import ASSETS
from santa.ui.sitting import Scene

SPARKS = "".join(f'<i class="santa-spark" style="--angle:{a}deg"></i>' for a in range(0, 360, 26))
DOTS = '<span class="santa-dots" role="img" aria-label="{label}"><i></i><i></i><i></i></span>'


@cache
def styles() -> str:
    """The style sheet with its pictures inside, so that it needs no static folder."""

    def inline(name: re.Match[str]) -> str:
        picture = " ".join((ASSETS / name[1]).read_text("utf-8").replace('"', "'").split())
        return f'url("data:image/svg+xml,{quote(picture, safe=" /=:,()" + chr(39))}")'

    sheet = re.sub(r"url\((\w+\.svg)\)", inline, (ASSETS / "page.css").read_text("utf-8"))
    return f"<style>{' '.join(sheet.split())}</style>"


def countdown(language: str, today: date) -> str:
    christmas = date(today.year, 12, int(say(language, "page.christmas_day")))
    if christmas <= today <= date(today.year, 12, 26):
        return say(language, "page.merry_christmas")
    if today > christmas:
        christmas = christmas.replace(year=today.year + 1)
    days = (christmas - today).days
    return say(language, "page.one_day_left" if days == 1 else "page.days_left", days=days)


def hero(language: str, title: str = "", today: date | None = None) -> str:
    days = f'<p class="santa-days">{countdown(language, today)}</p>' if today else ""
    return (
        f'<div class="santa-banner"><div class="santa-hero"><h1>{say(language, "page.title")}</h1>'
        f'<p class="santa-title" dir="auto">{text(title)}</p>{days}</div></div>'
    )


def text(words: str) -> str:
    # st.html dedents what it is given, which a line break in someone's words would upset.
    return escape(words).replace("\n", "&#10;")


def talk(*pieces: str) -> str:
    return f'<div class="santa-talk">{"".join(pieces)}</div>'


def scene(language: str, mode: Mode, shown: Scene, newest: bool = False) -> list[str]:
    """What the visitor said, the cards, and Santa's answer."""
    mark = shown.mark if newest else ""
    cards = "".join(
        card(language, mode, item, fresh=bool(mark))
        if isinstance(item, Verdict)
        else wished(language, item)
        for item in shown.cards
    )
    state = "failed" if shown.failed else shown.outcome or "writing"
    words = say(language, f"trouble.{shown.outcome}") if shown.failed else shown.reply
    answer = reply(language, words, state, mark) if words or not shown.outcome else ""
    return [said(language, shown.said, unanswered=newest and state != "ok"), cards, answer]


def said(language: str, words: str, unanswered: bool = False) -> str:
    if not words:
        return ""
    mark = " data-unanswered" if unanswered else ""
    return (
        f'<span class="santa-who">{say(language, "page.you")}:</span>'
        f'<p class="santa-bubble santa-said" dir="auto"{mark}>{text(words)}</p>'
    )


def reply(language: str, words: str, state: str = "ok", turn: str = "") -> str:
    """Santa's bubble. The bridge follows the one with a `turn`, to read it aloud."""
    mark = f' data-turn="{turn}" data-state="{state}"' if turn else ""
    inside = text(words) or DOTS.format(label=say(language, "page.thinking"))
    return (
        f'<div class="santa-reply santa-{state}">'
        f'<span class="santa-who">{say(language, "page.santa")}:</span>'
        f'<p class="santa-bubble" dir="auto"{mark}>{inside}</p></div>'
    )


def reminder(language: str) -> str:
    return f'<p class="santa-reminder" role="status">{say(language, "page.reminder")}</p>'


def signed(points: int) -> str:
    return f"{points:+d}" if points else "0"


def verdict_word(language: str, mode: Mode, standing: int) -> str:
    return say(language, f"card.{place(standing, mode)}")


def card(language: str, mode: Mode, deed: Verdict, fresh: bool = False) -> str:
    tone = " santa-down" * (deed.points < 0) + " santa-fresh" * fresh
    word = verdict_word(language, mode, deed.standing)
    total = say(language, "card.standing", points=deed.standing, verdict=word)
    standing = "" if deed.hidden else total
    note = f"<small>{say(language, f'card.{deed.note}')}</small>" if deed.note else ""
    return (
        f'<div class="santa-card{tone}"><span class="santa-points">{signed(deed.points)}</span>'
        f'<p><b dir="auto">{text(deed.name)}</b> {standing} {note}</p>'
        f"{SPARKS if fresh and deed.points > 0 else ''}</div>"
    )


def wished(language: str, change: Wished | Unwished) -> str:
    key = "page.wished" if isinstance(change, Wished) else "page.unwished"
    return f'<p class="santa-wished">{text(say(language, key, wish=change.wish))}</p>'


def meter(language: str, mode: Mode, name: str | None, now: int | None, before: int | None) -> str:
    def along(standing: int | None) -> str:
        # Never reaches an end, so that every verdict moves it.
        points = standing or 0
        return f"{50 + 48 * points / (abs(points) + 60):.1f}%"

    label = say(language, f"card.meter_{mode}")
    if name and now is not None:
        word = verdict_word(language, mode, now)
        label = say(language, "card.meter", name=name, points=signed(now), verdict=word)
    return (
        f'<div class="santa-meter santa-{mode}"><p>{text(label)}</p><div class="santa-track">'
        f'<i style="--from:{along(before)};--to:{along(now)}"></i></div></div>'
    )


def wish_list(language: str, wishes: Sequence[str]) -> str:
    items = "".join(f"<li><bdi>{text(wish)}</bdi></li>" for wish in wishes)
    body = f"<ul>{items}</ul>" if wishes else f"<p>{say(language, 'page.no_wishes')}</p>"
    return f'<div class="santa-sheet"><h2>{say(language, "page.wish_list")}</h2>{body}</div>'


def top_ten(language: str, side: str, names: Iterable[tuple[str, int]]) -> str:
    rows = "".join(f"<li><bdi>{text(name)}</bdi> <b>{signed(n)}</b></li>" for name, n in names)
    body = f"<ol>{rows}</ol>" if rows else f"<p>{say(language, 'card.nobody')}</p>"
    return f'<h2 class="santa-{side}">{say(language, f"card.top_{side}")}</h2>{body}'


def kindness(language: str, total: int) -> str:
    return (
        f'<h2 class="santa-nice">{say(language, "card.kindness")}</h2>'
        f'<p class="santa-total">{total}</p><p>{say(language, "card.kindness_note")}</p>'
    )


def board(language: str, mode: Mode, top: Board) -> str:
    if mode == "party":
        body = top_ten(language, "nice", top.nice) + top_ten(language, "naughty", top.naughty)
    else:
        body = kindness(language, top.kindness)
    return f'<div class="santa-sheet">{body}</div>'
