"""What one browser tab knows of its conversation, so that drawing it takes no query."""

import secrets
import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from santa.app import App
from santa.boards import Board
from santa.events import Done, Event, Failure, Heard, Help, Unwished, Verdict, Wished, Words
from santa.safety.privacy import scrub
from santa.text import clean
from santa.turn import Turn, take_turn
from santa.visit import Visit, recall

# The turn that each conversation's page has yet to show the end of, for a reload to pick up.
# The database alone would not do: it never holds a message that got help or was not yet read.
UNSEEN: WeakValueDictionary[str, Turn] = WeakValueDictionary()


@dataclass(frozen=True)
class Scene:
    """One exchange as it is drawn."""

    said: str = ""
    reply: str = ""
    cards: tuple[Verdict | Wished | Unwished, ...] = ()
    outcome: str | None = None  # "ok", "help", a failure's code, or None while it runs.
    mark: str = ""  # Set on what happened in this tab, which alone is read aloud.

    @property
    def failed(self) -> bool:
        return self.outcome not in (None, "ok", "help")

    def after(self, events: Iterable[Event]) -> Scene:
        scene = self
        for event in events:
            match event:
                case Heard():
                    scene = replace(scene, said=event.text)
                case Words():
                    scene = replace(scene, reply=scene.reply + event.text)
                case Verdict() | Wished() | Unwished():
                    scene = replace(scene, cards=(*scene.cards, event))
                case Help():
                    scene = Scene(reply=event.text, outcome="help", mark=scene.mark)
                case Failure():
                    scene = replace(scene, outcome=event.code)
                case Done():
                    scene = replace(scene, outcome="ok")
        return scene


@dataclass(frozen=True)
class Running:
    turn: Turn
    opening: Scene

    @property
    def scene(self) -> Scene:
        return self.opening.after(self.turn.events[:])


class Sitting:
    """A rerun overlaps the run that it replaces, so changes are made under a lock."""

    def __init__(self, app: App, visit: Visit) -> None:
        self.app, self.visit = app, visit
        self.lock = threading.RLock()
        self.scenes: list[Scene] = []
        self.running: list[Running] = []
        self.board: Board | None = None
        self.recording: bytes | None = None
        self.unanswered = ""
        self.reminder = False
        self.reread()

    @property
    def last(self) -> Scene:
        """The newest filed scene, or a blank one."""
        return self.scenes[-1] if self.scenes else Scene()

    def reread(self) -> None:
        """Read the conversation from the database, and join a turn that is under way."""
        known = recall(self.app, self.visit)
        with self.lock:
            self.name, self.standing, self.wishes = known.name, known.standing, known.wishes
            last = self.last
            self.scenes = [
                Scene(e.said, e.reply, (*e.cards, *map(Wished, e.wishes)), e.outcome)
                for e in known.exchanges
            ]
            # The browser may not have seen the mark yet, and tells the other tabs when it does.
            if self.scenes and self.scenes[-1].said == last.said:
                self.scenes[-1] = replace(self.scenes[-1], mark=last.mark)
            turn = UNSEEN.get(self.visit.conversation)
            if turn and not (turn.finished and isinstance(turn.events[-1], Done)):
                self._follow(turn, Scene().after(turn.events[:1]).said)
            self.busy_elsewhere = known.busy and not self.running
            self.offer_again(self.unanswered)

    def send(self, text: str) -> Event | None:
        """Start a turn, and give its first event if that comes at once."""
        turn = take_turn(self.app, self.visit, text)
        first = next(iter(turn.wait(0, timeout=0.5)), None)
        if first or not turn.finished:
            with self.lock:
                UNSEEN[self.visit.conversation] = turn
                self.unanswered, self.reminder, self.busy_elsewhere = "", False, False
                if isinstance(first, Failure):
                    self._follow(turn, "" if first.code == "too_long" else clean(text))
                else:
                    self._follow(turn, first.text if isinstance(first, Heard) else "")
        return first

    def settle(self, running: Running) -> None:
        """File a finished turn. Dropping it is what drops the words of one that got help."""
        with self.lock:
            if running not in self.running:
                return
            self.running.remove(running)
            self.scenes.append(running.scene)
            if UNSEEN.get(self.visit.conversation) is running.turn:
                del UNSEEN[self.visit.conversation]
            kept = running.scene.outcome != "help"  # Help takes back the turn's deeds and wishes.
            for event in running.turn.events:
                match event:
                    case Done():
                        self.name, self.standing = event.name, event.standing
                        self.wishes = event.wishes
                    case Verdict() if kept and event.name == self.name:
                        self.standing = event.standing
                    case Wished() if kept and event.wish not in self.wishes:
                        self.wishes = (*self.wishes, event.wish)
                    case Unwished():
                        self.wishes = tuple(wish for wish in self.wishes if wish != event.wish)

    def offer_again(self, typed: str) -> None:
        """Show a message that the browser sent to a server that then went away."""
        with self.lock:
            self.unanswered = typed if self.busy_elsewhere else ""
            if not typed or self.running or self.busy_elsewhere:
                return
            said = scrub(clean(typed[:10_000]))
            if said and self.last.said != said:
                self.scenes.append(Scene(said, outcome="interrupted"))

    def remark(self, words: str) -> None:
        """Something Santa says that is no part of the stored conversation."""
        with self.lock:
            self.scenes.append(Scene(reply=words, outcome="ok", mark=secrets.token_hex(4)))

    def _follow(self, turn: Turn, said: str) -> None:
        last = self.scenes[-1] if self.scenes else None
        # The turn takes the place of its own stored beginning, or of the try that failed.
        if last and last.said == said and (not last.outcome or (last.failed and not last.cards)):
            self.scenes.pop()
        if not any(running.turn is turn for running in self.running):
            self.running.append(Running(turn, Scene(said, mark=secrets.token_hex(4))))
