"""A conversation's turns: taking hold of it, writing the transcript, and reading it back."""

from dataclasses import dataclass
from typing import NamedTuple

from db import erasure
from db.database import Database, Row, Statement
from db.standings import HIDDEN

# Guards every write of a turn: one that lost its hold, or was forgotten, writes nothing.
HELD = "EXISTS (SELECT 1 FROM conversations WHERE id = :conversation AND turn_id = :turn)"
# A child's wishes follow their link from device to device. The casts, here and below, keep SQLite
# from choosing the list's index and walking the whole list.
OWN_WISHES = """season = :season AND conversation_id IN (
    SELECT id FROM conversations
    WHERE CAST(list_id AS text) = :list_id AND (id = :conversation OR child_id = :child)
)"""

# A code that the keeper has replaced also stops a conversation that is open.
INVITED = """(:code = '' OR EXISTS (SELECT 1 FROM lists WHERE id = :list_id AND code = :code)
    OR EXISTS (SELECT 1 FROM children WHERE id = :child AND code = :code))"""

CREATE = f"""
INSERT INTO conversations (id, list_id, child_id, name, name_key, last_at)
SELECT :conversation, l.id, c.id, c.name, c.name_key, :now
FROM lists l LEFT JOIN children c ON c.list_id = l.id AND c.id = :child
WHERE l.id = :list_id AND coalesce(c.id, '') = :child AND {INVITED} ON CONFLICT DO NOTHING"""
MINE = f"""id = :conversation AND list_id = :list_id AND coalesce(child_id, '') = :child
    AND {INVITED}"""
CLAIM = f"""
UPDATE conversations SET turn_id = :turn, busy_until = :until, last_at = :now,
    minute_at = CASE WHEN minute_at <= :now - 60 THEN :now ELSE minute_at END,
    minute_count = CASE WHEN minute_at <= :now - 60 THEN 1 ELSE minute_count + 1 END
WHERE {MINE} AND busy_until < :now AND (minute_at <= :now - 60 OR minute_count < :per_minute)"""
GENTLE = f"UPDATE conversations SET gentle = TRUE, last_at = :now WHERE {MINE}"
# Has no standing for a name that the keeper has since given to a child with a link.
VISITOR = f"""
SELECT c.name, c.turn_id, c.busy_until, c.minute_at, c.minute_count, l.frozen,
    n.points AS standing, coalesce(k.briefing, '') AS briefing,
    c.gentle OR EXISTS (SELECT 1 FROM conversations WHERE child_id = :child AND gentle) AS gentle,
    EXISTS (SELECT 1 FROM deeds d
            WHERE d.conversation_id = c.id AND d.season = :season AND d.kind = 'own') AS told_a_deed
FROM (SELECT * FROM conversations WHERE {MINE}) c JOIN lists l ON l.id = c.list_id
LEFT JOIN children k ON k.id = c.child_id
LEFT JOIN naughty_list n ON n.list_id = l.id AND n.season = :season AND n.name_key = c.name_key
    AND (c.child_id IS NOT NULL OR NOT EXISTS (
        SELECT 1 FROM children WHERE list_id = l.id AND name_key = c.name_key))"""
WISHES = f"SELECT id, conversation_id, at, wish FROM wishes WHERE {OWN_WISHES} ORDER BY at"
CHILDREN = "SELECT name_key FROM children WHERE list_id = :list_id"
# A deed, and whether its total is to be kept from the visitor who told it.
DEED = f"SELECT *, kind = 'told' AND {HIDDEN} AS hidden FROM deeds n"
DEEDS = f"""{DEED}
    WHERE conversation_id = :conversation AND CAST(list_id AS text) = :list_id"""


@dataclass(frozen=True)
class Hold:
    """One turn's hold on one conversation. `child` is empty unless a child's link opened it."""

    conversation: str
    list_id: str
    child: str
    code: str
    turn: str
    season: int
    day: str

    def values(self, **more: object) -> dict[str, object]:
        return vars(self) | more


class Claim(NamedTuple):
    visitor: Row | None  # The claim succeeded if its `turn_id` is ours.
    wishes: list[Row]
    today: list[Row]
    children: list[Row]
    also: list[list[Row]]


def claim(
    db: Database, hold: Hold, now: float, until: float, per_minute: int, *also: Statement
) -> Claim:
    """Take hold if the conversation is free and under its rate, and read all a turn needs."""
    values = hold.values(now=now, until=until, per_minute=per_minute)
    queries = (CREATE, CLAIM, VISITOR, WISHES, f"{DEEDS} AND day = :day ORDER BY at", CHILDREN)
    _, _, visitor, wishes, today, children, *rest = db.run(
        *((sql, values) for sql in queries), *also
    )
    return Claim(visitor[0] if visitor else None, wishes, today, children, rest)


def renew(db: Database, hold: Hold, until: float) -> None:
    sql = (
        "UPDATE conversations SET busy_until = :until WHERE id = :conversation AND turn_id = :turn"
    )
    db.run((sql, hold.values(until=until)))


def naming(hold: Hold, name: str | None, name_key: str | None) -> Statement:
    return (
        """UPDATE conversations SET name = :name, name_key = :name_key
           WHERE id = :conversation AND turn_id = :turn""",
        hold.values(name=name, name_key=name_key),
    )


def record(
    db: Database, hold: Hold, now: float, said: str, name: str | None, name_key: str | None
) -> int | None:
    """Put a message in the transcript, under the visitor's name. Returns that name's standing."""
    insert = f"""INSERT INTO turns (id, list_id, conversation_id, at, said)
                 SELECT :turn, :list_id, :conversation, :now, :said
                 WHERE {HELD} ON CONFLICT DO NOTHING"""
    standing = """SELECT points FROM naughty_list
                  WHERE list_id = :list_id AND season = :season AND name_key = :name_key"""
    values = hold.values(now=now, said=said, name_key=name_key)
    *_, rows = db.run((insert, values), naming(hold, name, name_key), (standing, values))
    return rows[0].points if rows else None


def finish(
    db: Database,
    hold: Hold,
    reply: str,
    outcome: str,
    repeats: str,
    checkpoint: str,
    *also: Statement,
) -> bool:
    """Store the reply and let go. False if the turn was forgotten or overtaken meanwhile.

    The checkpoint of a turn that ended well replaces the others; any other turn's is removed.
    """
    values = hold.values(reply=reply, outcome=outcome, repeats=repeats, checkpoint=checkpoint)
    answered = "SELECT 1 FROM turns WHERE id = :turn AND outcome = 'ok'"
    queries = [
        f"""UPDATE turns SET reply = :reply, outcome = :outcome, repeats = :repeats
            WHERE id = :turn AND {HELD}""",
        answered,
        f"""DELETE FROM checkpoints WHERE thread_id = :conversation AND CASE
                WHEN EXISTS ({answered}) THEN checkpoint_id <> :checkpoint AND {HELD}
                ELSE checkpoint_id = :checkpoint END""",
        """UPDATE conversations SET turn_id = NULL, busy_until = 0
           WHERE id = :conversation AND turn_id = :turn""",
    ]
    if db.postgres:
        queries.append(
            """DELETE FROM checkpoint_blobs b WHERE thread_id = :conversation AND NOT EXISTS (
                   SELECT 1 FROM checkpoints c WHERE c.thread_id = b.thread_id
                   AND c.checkpoint -> 'channel_versions' ->> b.channel = b.version)"""
        )
    return bool(db.run(*((sql, values) for sql in queries), *also)[1])


def flag(db: Database, hold: Hold, now: float) -> None:
    """Remember, without a word of it, that this visitor was sent to help."""
    db.run(*((sql, hold.values(now=now)) for sql in (CREATE, GENTLE)))


def retract(db: Database, hold: Hold, now: float) -> None:
    """Like `flag`, for a turn under way: whatever it has written goes."""
    queries = (
        GENTLE,
        "DELETE FROM deeds WHERE conversation_id = :conversation AND turn_id = :turn",
        """DELETE FROM wishes WHERE conversation_id = :conversation
           AND at >= (SELECT at FROM turns WHERE id = :turn)""",
        "DELETE FROM turns WHERE id = :turn",
    )
    erasure.erase(db, *((sql, hold.values(now=now)) for sql in queries))


def recall(db: Database, hold: Hold) -> list[list[Row]]:
    """The visitor, their wishes, their deeds and their turns."""
    turns = f"""SELECT * FROM turns WHERE conversation_id IN
                (SELECT id FROM conversations WHERE {MINE}) ORDER BY at"""
    queries = (VISITOR, WISHES, f"{DEEDS} ORDER BY at", turns)
    return db.run(*((sql, hold.values()) for sql in queries))


def owner(db: Database, conversation: str) -> Row | None:
    rows = db.rows("SELECT list_id, child_id FROM conversations WHERE id = :id", id=conversation)
    return rows[0] if rows else None
