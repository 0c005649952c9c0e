"""Where a link leads: a list, and perhaps one child on it."""

from dataclasses import dataclass

from db.database import Row
from db.schema import PUBLIC
from santa.rules import Mode


@dataclass(frozen=True)
class TheList:
    id: str
    title: str
    mode: Mode
    code: str | None
    frozen: bool

    @classmethod
    def of(cls, row: Row) -> TheList:
        return cls(row.id, row.title, row.mode, row.code, bool(row.frozen))

    @property
    def public(self) -> bool:
        return self.id == PUBLIC


@dataclass(frozen=True)
class Child:
    id: str
    name: str
    code: str


@dataclass(frozen=True)
class Place:
    list: TheList
    child: Child | None = None

    @classmethod
    def of(cls, row: Row) -> Place:
        child = Child(row.child_id, row.child_name, row.child_code) if row.child_id else None
        return cls(TheList.of(row), child)

    @property
    def code(self) -> str | None:
        """The code in the link that leads here."""
        return self.child.code if self.child else self.list.code
