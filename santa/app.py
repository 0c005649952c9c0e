"""The one place that wires Santa together, for the page, the terminal and the tests alike.

The model stack takes seconds to import, so its imports are lazy.
"""

import logging
import threading
import time
from contextlib import AbstractContextManager
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec

from db import erasure, lists
from db.database import Database
from db.schema import PUBLIC
from santa.boards import Boards
from santa.budget import Purse
from santa.failures import SetupProblem, Trouble
from santa.places import Place
from santa.rules import TRANSCRIPT_DAYS, seasons
from santa.settings import Settings, on_community_cloud
from santa.text import clean, unquoted
lazy from santa.embedded import Embedded
lazy from santa.graph import Graph, build
lazy from santa.hosted import Hosted
lazy from santa.mind import Mind
lazy from santa.model import Model

log = logging.getLogger("santa")
HOUR = 3600


class App:
    """Building one connects to nothing."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.db = Database(settings.database, _database_trouble)
        self.boards = Boards(self.db)
        self._expired_at = float("-inf")
        self._expiring = threading.Lock()
        self._building = threading.Lock()
        self._built: tuple[Graph, Mind] | None = None
        self._warming = threading.Semaphore()

    def check_setup(self) -> None:
        problems = []
        if on_community_cloud() and not self.db.postgres:
            problems.append(
                "Community Cloud does not keep files, so the list would vanish. Add this to the "
                'app\'s secrets:\nDB_URI = "postgresql://user:password@host/database"'
            )
        if not self.settings.model_url and not find_spec("xllamacpp"):
            problems.append(
                "Santa has no model. Add this to the app's secrets or to .env:\n"
                'OPENAI_API_KEY = "sk-..."\n'
                'Or install the embedded model, in Santa\'s folder: pip install ".[local]"'
            )
        if problems:
            raise SetupProblem("\n\n".join(problems))

    def find(self, code: str | None) -> Place:
        """Where a link's code leads. Only no code at all leads to the public list."""
        self.expire()
        if code is None:
            row = lists.by_id(self.db, PUBLIC)
        else:
            row = lists.by_code(self.db, unquoted(clean(code[:200]), also="./ ").lower())
        if row is None:
            raise Trouble("wrong_code")
        return Place.of(row)

    def expire(self) -> None:
        """Runs before reads, not on a timer, so that it also happens on an app that sleeps."""
        if (now := time.time()) <= self._expired_at + HOUR:
            return
        if not self._expiring.acquire(blocking=False):
            # Wait for the one under way. If it fails, a try each would queue visitors in an outage.
            with self._expiring:
                return
        try:
            erasure.expire(self.db, now - TRANSCRIPT_DAYS * 24 * HOUR, min(seasons()))
            self._expired_at = now
        finally:
            self._expiring.release()

    @property
    def graph(self) -> Graph:
        return self._model_stack()[0]

    @property
    def mind(self) -> Mind:
        return self._model_stack()[1]

    @property
    def embedded(self) -> Embedded | None:
        if self.settings.model_url:
            return None
        with self._building:
            return self._embedded

    def client(self) -> Model:
        return self.mind.client()

    def new_purse(self) -> Purse:
        """The embedded model costs nothing, so it has no budget."""
        return Purse(self.db, self.settings.daily_tokens) if self.settings.model_url else Purse()

    def purse(self, *, hosted: bool = False) -> AbstractContextManager[Purse]:
        """For a job that is not a turn. `hosted` bills it even beside the embedded model."""
        return (
            Purse(self.db, self.settings.daily_tokens) if hosted else self.new_purse()
        ).settled()

    def warm(self) -> None:
        """Load the model stack while the first visitor is still typing."""
        if self._warming.acquire(blocking=False):
            threading.Thread(target=self._warm, name="warm", daemon=True).start()

    def close(self) -> None:
        if "_embedded" in vars(self):
            self._embedded.close()
        self.db.close()

    @cached_property
    def _embedded(self) -> Embedded:
        return Embedded(self.settings)

    def _warm(self) -> None:
        if self.embedded:
            self.embedded.start()
        self._model_stack()
        import_module("santa.answer")

    def _model_stack(self) -> tuple[Graph, Mind]:
        embedded = self.embedded
        with self._building:
            if self._built is None:
                self._built = build(), embedded or Hosted(self.settings)
            return self._built


def _database_trouble(cause: str) -> Trouble:
    log.warning("database: %s", cause)
    return Trouble("database", cause)


def log_to_stderr(level: int = logging.INFO) -> None:
    """Santa's own lines only: other libraries' may quote a request."""
    if not log.handlers:
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        log.addHandler(handler)
        log.setLevel(level)
