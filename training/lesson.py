"""The model-labelled messages in `lessons/`, each with the notes that it should get."""

from pathlib import Path
from typing import NamedTuple


class Lesson(NamedTuple):
    message: str
    notes: str


def load() -> list[Lesson]:
    """A lesson is one line, with " => " before the notes and " >> " between them."""
    files = sorted(Path(__file__).with_name("lessons").glob("*.txt"))
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    return [Lesson(*line.replace(" >> ", "\n").split(" => ")) for line in lines]
