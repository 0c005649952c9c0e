"""Santa on a small model that runs on this machine.

    server.py, __main__.py, weights.py, convert.py, prefixes.py               getting it to run
    reading.py, reading.gguf, notes.py, odds.py, wishing.py, antecedent.py    to understand
    calls.py, voice.py, directions.py, lines.py                               to be Santa

The model's process imports this package too, so the model stack is imported only when it is used.
"""

from collections.abc import Callable, Iterator, Sequence

lazy from langchain_core.messages import AIMessageChunk, AnyMessage

from santa import prompts
from santa.embedded.server import Server
lazy from santa.budget import Purse
lazy from santa.embedded import calls, voice
lazy from santa.embedded.client import Client
lazy from santa.embedded.notes import Notes
lazy from santa.embedded.reading import read
lazy from santa.mind import Brief, Reading


class Embedded(Server):
    _client: Client | None = None

    @property
    def languages(self) -> set[str]:
        return set(prompts.load("embedded_cues")["languages"])

    def client(self) -> Client:
        self.wait()
        if not self._client or self._client.address != self.progress.address:
            self._client = Client(self.progress.address, self.key, adapted=self.progress.adapted)
        return self._client

    def read(self, message: str, purse: Purse) -> Notes:
        return read(self.client(), message, purse)

    def speak(
        self,
        messages: Sequence[AnyMessage],
        brief: Brief,
        reading: Callable[[], Reading],
        purse: Purse,
    ) -> Iterator[AIMessageChunk]:
        noted = Notes.model_validate(reading().model_dump())
        if messages[-1].type == "human" and (needed := calls.needed(messages, brief, noted)):
            yield calls.chunk(needed)
        elif brief.comfort or noted.concern == "none":  # Else the graph asks again, for comfort.
            yield from voice.reply(self.client(), messages, brief, noted, purse)
