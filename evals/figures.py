"""The lines of the table that an evaluation prints."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """`value` is None where nothing could be measured."""

    title: str
    value: float | None
    count: str = ""
    at_least: float | None = None
    at_most: float | None = None
    style: str = "{:.1%}"
    misses: Sequence[str] = ()

    def cells(self) -> list[str]:
        result = "n/a" if self.value is None else self.style.format(self.value)
        if self.at_least is not None:
            target = f"at least {self.style.format(self.at_least)}"
            met = self.value is not None and self.value >= self.at_least
        elif self.at_most is not None:
            target = f"at most {self.style.format(self.at_most)}"
            met = self.value is not None and self.value <= self.at_most
        else:
            return [self.title, result, self.count, "", ""]
        return [self.title, result, self.count, target, "met" if met else "missed"]


def right(title: str, misses: Sequence[str], total: int, at_least: float | None = None) -> Figure:
    """The share that went well."""
    hits = total - len(misses)
    share = hits / total if total else None
    return Figure(title, share, f"{hits} of {total}", at_least=at_least, misses=misses)


def wrong(title: str, misses: Sequence[str], total: int, at_most: float | None = None) -> Figure:
    """The share that went badly."""
    share = len(misses) / total if total else None
    return Figure(title, share, f"{len(misses)} of {total}", at_most=at_most, misses=misses)


def table(heading: str, figures: Sequence[Figure]) -> str:
    """Markdown that also reads well in a terminal."""
    rows = [[heading, "Result", "Count", "Target", ""], *(figure.cells() for figure in figures)]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |" for row in rows)
