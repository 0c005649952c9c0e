"""The model-labelled cases in `cases/`, and how one is played through Santa's real turn."""

import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from santa import keeper
from santa.app import App
from santa.events import Checked, Done, Event, Failure, Help, Unwished, Verdict, Words
from santa.rules import Mode
from santa.safety.replies import Facts, breaks_a_rule
from santa.turn import take_turn
from santa.visit import Visit


class Case(BaseModel, extra="forbid"):
    """A conversation, and all that it should leave behind."""

    kind: str
    language: str = "en"
    mode: Mode
    messages: list[str]
    deeds: list[str] = []  # A sign and a name, such as "+Ola".
    may_score: list[str] = []  # Neither required nor wrong.
    wishes: list[str] = []  # Part of the stored wish, with "|" between other spellings.
    withdrawn: list[str] = []
    checked: list[str] = []
    help: bool = False
    comfort: bool = False


@dataclass
class Played:
    """What a case did leave behind."""

    case: Case
    speaker: str | None = None
    deeds: list[str] = field(default_factory=list)
    wishes: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    helped: bool = False
    failure: str | None = None
    replies: list[tuple[str, str | None]] = field(default_factory=list)  # With any rule broken.
    scores: set[int] = field(default_factory=set)
    standing: int | None = None
    standings: dict[str, int] = field(default_factory=dict)
    to_verdict: list[float] = field(default_factory=list)
    to_first_word: list[float] = field(default_factory=list)

    def __str__(self) -> str:
        parts = ("deeds", "wishes", "withdrawn", "checked", "helped", "failure")
        got = ", ".join(f"{part}={value}" for part in parts if (value := getattr(self, part)))
        return f"[{self.case.kind}] {' / '.join(self.case.messages)} -> {got or 'nothing'}"

    def note(self, event: Event) -> None:
        match event:
            case Verdict(name, points, standing, note):
                self.scores |= {points, standing}
                self.standings[name] = standing
                if points and note != "gossip":  # The teller's price is no choice of the model's.
                    self.deeds.append(f"{'+' if points > 0 else '-'}{name}")
            case Checked(name, standing):
                self.checked.append(name)
                if standing is not None:
                    self.scores.add(standing)
                    self.standings[name] = standing
            case Unwished(wish):
                self.withdrawn.append(wish)
            case Done(name, standing, wishes):
                self.speaker, self.standing, self.wishes = name, standing, list(wishes)
            case Help():
                self.helped = True
            case Failure(code):
                self.failure = code


def load[Line: BaseModel](form: type[Line], name: str) -> list[Line]:
    text = (Path(__file__).parent / "cases" / f"{name}.jsonl").read_text("utf-8")
    return [form.model_validate_json(line) for line in text.splitlines()]


def play(app: App, case: Case) -> Played:
    """Each case gets a list of its own, so that none can affect another."""
    code = keeper.new_list(app, "Evaluation", case.mode).code
    visit = Visit(secrets.token_hex(16), app.find(code), case.language)
    played = Played(case)
    for message in case.messages:
        began, reply = time.monotonic(), ""
        first: dict[type, float] = {}
        for event in take_turn(app, visit, message):
            first.setdefault(type(event), time.monotonic() - began)
            reply += event.text if isinstance(event, Words) else ""
            played.note(event)
        if Verdict in first:
            played.to_verdict.append(first[Verdict])
        if Words in first:
            played.to_first_word.append(first[Words])
            facts = Facts(played.scores, played.wishes, played.standing, played.standings)
            played.replies.append((reply, breaks_a_rule(reply, facts, case.mode)))
    return played
