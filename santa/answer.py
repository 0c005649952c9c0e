"""Answering one message: hold the conversation, judge while Santa thinks, then store the turn."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import cast

from langchain_core.messages import HumanMessage

from db import conversations, erasure
from db.checkpoints import TurnSaver
from santa import names
from santa.app import App
from santa.budget import Purse
from santa.desk import Desk, InDanger
from santa.events import Done, Event, Verdict, Words
from santa.failures import Trouble
from santa.mind import Reading
from santa.visit import Visit

HOLD = 8.0  # Seconds that a conversation stays held after its process has died.
QUEUE = 45.0  # Seconds that a message waits for the turn before it.
EMBEDDED_TIME = 600.0  # A turn's limit on the embedded model, where visitors queue for one CPU.


def answer(
    app: App, visit: Visit, message: str, purse: Purse, show: Callable[[Event], None]
) -> Done | None:
    """None means that the writer may be in danger, and that nothing of the message was kept."""
    app.expire()
    if app.embedded:
        app.embedded.wait()
    graph, saver = app.graph, TurnSaver(app.db)
    desk = _claim(app, visit, purse)
    deadline = time.monotonic() + (
        EMBEDDED_TIME if app.embedded else 4 * app.settings.model_timeout
    )
    reply: list[str] = []

    def think() -> None:
        for event in graph.copy({"checkpointer": saver}).stream(
            {"messages": [HumanMessage(message)]},
            {"configurable": {"thread_id": visit.conversation}, "recursion_limit": 12},
            context=desk,
            stream_mode="custom",
            durability="exit",
        ):
            if isinstance(event, Words):
                reply.append(event.text)
            elif isinstance(event, Verdict):
                app.boards.changed(desk.hold.list_id)
            show(cast(Event, event))

    def outcome_of[T](work: Future[T]) -> T:
        while not wait([work], timeout=min(HOLD / 3, app.settings.model_timeout)).done:
            if time.monotonic() > deadline:
                raise Trouble("model_down", "the turn ran out of time: see SANTA_MODEL_TIMEOUT")
            with suppress(Trouble):
                conversations.renew(app.db, desk.hold, time.time() + HOLD)
        return work.result()

    def finish(outcome: str) -> bool:
        repeats = " ".join(f"{deed}={standing}" for deed, standing in desk.repeats.items())
        ending = "".join(reply), outcome, repeats, saver.checkpoint_id
        return conversations.finish(app.db, desk.hold, *ending, *purse.close())

    try:
        judging = _in_background(lambda: desk.mind.read(message, purse))
        thinking = _in_background(think)
        _clear(desk, message, outcome_of(judging))
        outcome_of(thinking)
        saver.keep()
    except Exception as error:
        if isinstance(error, Trouble):
            error.was_read = desk.judged.done()
        for waiting in (desk.judged, desk.recorded):
            if not waiting.done():
                waiting.set_exception(error)
        with suppress(Trouble):  # Then the hold simply runs out.
            if isinstance(error, InDanger):
                conversations.retract(app.db, desk.hold, time.time())
                app.boards.changed(desk.hold.list_id)
            finish(error.code if isinstance(error, Trouble) else "unexpected")
        if isinstance(error, InDanger):
            return None
        raise
    if not finish("ok"):
        erasure.wipe_log(app.db)
        lost = Trouble("interrupted", "the conversation was forgotten or taken over in mid-turn")
        lost.was_read = True
        raise lost
    return Done(desk.name, desk.standing, tuple(row.wish for row in desk.wishes))


def _claim(app: App, visit: Visit, purse: Purse) -> Desk:
    """One turn at a time in a conversation, across tabs and processes."""
    hold, give_up = visit.hold(), time.monotonic() + QUEUE
    per_minute, child = app.settings.messages_per_minute, hold.child or None
    try:
        while True:
            now, allowance = time.time(), [] if purse.granted else purse.allowance()
            claim = conversations.claim(app.db, hold, now, now + HOLD, per_minute, *allowance)
            purse.grant(claim.also)
            if (visitor := claim.visitor) is None:
                owner = conversations.owner(app.db, visit.conversation)
                elsewhere = owner and (owner.list_id, owner.child_id) != (hold.list_id, child)
                raise Trouble("other_list" if elsewhere else "wrong_code")
            if visitor.turn_id == hold.turn:
                break
            if visitor.minute_at > now - 60 and visitor.minute_count >= per_minute:
                raise Trouble("too_fast")
            if time.monotonic() > give_up:
                raise Trouble("busy")
            time.sleep(0.2)
    except Trouble:
        with purse.settled():
            raise
    return Desk(
        db=app.db,
        hold=hold,
        mind=app.mind,
        purse=purse,
        mode=visit.place.list.mode,
        language=visit.language,
        frozen=bool(visitor.frozen),
        gentle=bool(visitor.gentle),
        briefing=visitor.briefing,
        name=visitor.name,
        standing=visitor.standing,
        told_a_deed=bool(visitor.told_a_deed),
        wishes=claim.wishes,
        today=claim.today,
        linked={child.name_key for child in claim.children},
        scores=set() if visitor.standing is None else {visitor.standing},
    )


def _clear(desk: Desk, message: str, reading: Reading) -> None:
    """Act on the scoring chain's reading: only now may Santa be shown, and anything be written."""
    if reading.concern == "danger":
        raise InDanger
    desk.meet(names.first_name(reading.speaker))
    desk.judged.set_result(reading)
    key = names.key(desk.name) if desk.name else None
    desk.standing = conversations.record(desk.db, desk.hold, time.time(), message, desk.name, key)
    if desk.name_is_taken:
        desk.someone_else, desk.standing = True, None
    desk.recorded.set_result(None)


def _in_background[T](work: Callable[[], T]) -> Future[T]:
    """A daemon thread, unlike an executor's, can be left behind when a model hangs."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
