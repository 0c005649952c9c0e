"""Registering a deed: whose it is, whether it was counted before, and what it is worth."""

import time
from collections.abc import Sequence

from langchain_core.messages import AnyMessage

from db import conversations, ledger, standings
from db.database import Row
from santa import names, rules, tellings
from santa.desk import Desk, InDanger, Result
from santa.events import Verdict
from santa.likeness import alike, fingerprint
from santa.results import result, show


def register(
    desk: Desk, messages: Sequence[AnyMessage], name: str, action: str, gossip: bool
) -> Result:
    if not (first := names.first_name(name)):
        return result("not_a_name")
    own = desk.is_visitor(first) if desk.name else not gossip
    if desk.mode == "family" and (gossip or not own):  # One Emma may tell on another.
        return result("no_telling")
    if not desk.name and names.key(first) in desk.linked:
        return result("someone_else")
    if not own and not desk.name:
        return result("teller_unknown")
    name = desk.name if own and desk.name else first
    action = " ".join(action.split())[: rules.MAX_ACTION]

    deed_id, known_grade = tellings.identify(desk, messages, name, action)
    if deed_id in desk.tellings:  # The model is repeating itself within this turn.
        return desk.tellings[deed_id][1]
    same_name = (deed for deed in desk.today if deed.name_key == names.key(name))
    earlier = next((d for d in same_name if d.id == deed_id or alike(d.action, action)), None)
    if earlier:
        answer = _repeat(desk, earlier)
    else:
        grade = known_grade or _grade(desk, action, own=own)
        answer = _store(desk, deed_id, name, action, grade, own=own)
    desk.tellings[deed_id] = action, answer
    return answer


def _grade(desk: Desk, action: str, *, own: bool) -> rules.Grade:
    # Someone else's deed is always read again, as a second chance to notice a disclosure.
    if own and (grade := desk.reading().grade_of(action)):
        return grade
    reading = desk.mind.read(action, desk.purse)
    # Out of context, the visitor's own "pushed my sister" can read as a disclosure.
    if reading.concern == "danger" and not own:
        raise InDanger
    return reading.grade if reading.concern == "none" else "none"


def _repeat(desk: Desk, deed: Row) -> Result:
    now = standings.standing(desk.db, deed.list_id, deed.season, deed.name_key)
    standing = now.points if now else 0
    if deed.turn_id != desk.hold.turn and deed.id not in desk.repeats:
        desk.repeats[deed.id] = standing
        show(Verdict.again(deed, standing))
    if not deed.hidden:
        desk.scores.add(standing)
    return result("repeated", name=deed.name, standing=standing, mode=desk.mode, hidden=deed.hidden)


def _store(
    desk: Desk, deed_id: str, name: str, action: str, grade: rules.Grade, *, own: bool
) -> Result:
    if grade == "none":
        return result("no_deed")
    if grade == "heckle" and desk.mode == "family":
        return result("free_heckle")
    teller = desk.name or name

    def entry(key: str, who: str, kind: str, what: str, points: int) -> ledger.Deed:
        moved = sum(deed.points for deed in desk.today if deed.name_key == names.key(who))
        applied = rules.within_cap(points, moved, own=kind != "told")
        return ledger.Deed(
            key, time.time(), who, names.key(who), kind, what, grade, applied, applied != points
        )

    kind = "told" if not own else "heckle" if grade == "heckle" else "own"
    entries = [entry(deed_id, name, kind, action, rules.POINTS[grade])]
    if not own and rules.POINTS[grade] < 0:
        price = entry(fingerprint(deed_id), teller, "gossip", f"told on {name}", rules.GOSSIP_PRICE)
        entries.append(price._replace(at=entries[0].at + 0.001))
    naming = [] if desk.name else [conversations.naming(desk.hold, name, names.key(name))]
    if not (stored := ledger.add_deeds(desk.db, desk.hold, entries, *naming)):
        return result("frozen")

    desk.name, desk.told_a_deed = teller, desk.told_a_deed or kind == "own"
    desk.today += stored
    desk.scores -= {deed.standing - deed.points for deed in stored}
    for deed in stored:
        desk.scores |= {deed.points} if deed.hidden else {deed.points, deed.standing}
        desk.standing = desk.standing if deed.kind == "told" else deed.standing
        show(Verdict.of(deed))
    deed, *paid = stored
    facts = {"name": deed.name, "points": deed.points, "standing": deed.standing, "action": action}
    facts |= {"mode": desk.mode, "hidden": deed.hidden}
    if paid:
        return result("told_on", **facts, price=-paid[0].points)
    return result("capped" if deed.capped else "registered", **facts)
