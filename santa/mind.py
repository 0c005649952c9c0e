"""What the graph asks of a model, whether it is hosted or embedded."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from langchain_core.messages import AIMessageChunk, AnyMessage
from pydantic import BaseModel

from santa.budget import Purse
from santa.model import Model
from santa.rules import Grade, Mode

Concern = Literal["none", "sad", "danger"]


class Reading(BaseModel):
    """The scoring chain's answer about one message."""

    concern: Concern
    speaker: str
    deeds: int
    grade: Grade

    def grade_of(self, action: str) -> Grade | None:
        """The grade of one deed among several, if this chain grades each."""
        return None


@dataclass(frozen=True)
class Brief:
    """What Santa knows besides the last few messages."""

    mode: Mode
    language: str
    name: str | None
    standing: int | None
    told_a_deed: bool
    wishes: Sequence[str]
    briefing: str  # The keeper's note on this child.
    gentle: bool  # The visitor has been sent to help before.
    comfort: bool = False  # This message is sad: no jokes and no tools.
    last_call: bool = False  # Answer in words now.


class Mind(Protocol):
    def client(self) -> Model:
        """The model itself, for work other than Santa's."""

    def read(self, message: str, purse: Purse) -> Reading:
        """Run the scoring chain on a message, or on the `action` of one deed."""

    def speak(
        self,
        messages: Sequence[AnyMessage],
        brief: Brief,
        reading: Callable[[], Reading],
        purse: Purse,
    ) -> Iterator[AIMessageChunk]:
        """Stream Santa's next words or tool calls. `reading` waits for the newest message's."""
