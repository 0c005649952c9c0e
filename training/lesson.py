"""The model-labelled messages in `lessons/`, each with the notes that it should get."""

import random
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

FILES = frozenset(Path(__file__).resolve().with_name("lessons").glob("*.txt"))


class Lesson(NamedTuple):
    message: str
    notes: str


def load(files: Iterable[Path] = FILES) -> list[Lesson]:
    """A lesson is one line, with " => " before the notes and " >> " between them."""
    lines = (line for file in sorted(files) for line in file.read_text("utf-8").splitlines())
    return [Lesson(*line.replace(" >> ", "\n").split(" => ")) for line in lines]


def course(added: Collection[Path] = (), others: int | None = None) -> list[Lesson]:
    """Every lesson, shuffled. Or those `added`, with some `others` lest they be forgotten."""
    new = set(added) or FILES
    lessons, rest = load(new), load(FILES - new)
    chance = random.Random(0)
    lessons += chance.sample(rest, min(len(lessons) if others is None else others, len(rest)))
    chance.shuffle(lessons)
    return lessons
