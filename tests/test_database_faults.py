"""The database goes away, loses answers or sits behind a pooler, and the app carries on."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import psycopg
import pytest

from db.database import ALONE
from santa.events import Done, Help
from santa.failures import Trouble
from santa.visit import forget
from tests.conftest import need
from tests.support.chat import Chat, everything, scores
from tests.support.model import Answer, sensible
from tests.support.relays import Cable, pgbouncer
from tests.support.servers import PASSWORD, until

DEED = "I'm Maya. I helped my grandma and I'd love a kite"
CARD = ("Maya", 25, 25, None)


@pytest.fixture
def db_url(postgres_url):
    return postgres_url


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("db.database.PATIENCE", 0.1)
    monkeypatch.setattr("santa.answer.HOLD", 0.5)


def test_a_restart_between_turns_is_never_seen(chat, postgres):
    chat.say(DEED)
    postgres.restart()
    assert chat.say("I washed up").cards == [("Maya", 10, 35, None)]


def test_a_restart_in_a_tool_is_waited_out(app, chat, postgres, db_url, patient):
    with closing(psycopg.connect(db_url, autocommit=True)) as blocker:
        blocker.execute("BEGIN; LOCK wishes IN SHARE MODE")
        turn = chat.start(DEED)
        until(lambda: postgres.execute("SELECT 1 FROM pg_locks WHERE NOT granted"))
        postgres.restart()
    assert list(turn)[-1] == Done("Maya", 25, ("a kite",))
    assert scores(app) == {"Maya": 25}


@pytest.mark.parametrize("held", ["LOCK conversations", f"SELECT {ALONE}"])
def test_a_transaction_left_open_fails_a_write_and_does_not_hang_it(
    app, chat, db_url, impatient, monkeypatch, held
):
    monkeypatch.setattr("db.database.LOCK_WAIT", 0.1)
    chat.say(DEED)
    with psycopg.connect(db_url) as operator:
        operator.execute(held)
        with pytest.raises(Trouble, match="holds a lock"):
            app.db.run(("DELETE FROM conversations", {}), alone=True)
    assert chat.say("I washed up").cards == [("Maya", 10, 35, None)]


def test_a_whole_pool_of_dropped_connections_is_never_seen(app, chat, postgres, db_url):
    for connection in [app.db.engine.raw_connection() for _ in range(8)]:
        connection.close()
    dropped = postgres.execute(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
        f" WHERE backend_type = 'client backend' AND datname = '{db_url.rsplit('/', 1)[1]}'"
    )
    assert len(dropped) == 8
    assert chat.say(DEED).cards == [CARD]


def test_a_connection_that_is_slow_to_fail_is_still_retried(app, chat, impatient):
    attempts = []

    def work(connection):
        attempts.append(connection)
        if len(attempts) == 1:
            time.sleep(0.2)
            connection.execute("SELECT pg_terminate_backend(pg_backend_pid())")
        return connection.execute("SELECT 1").fetchall()

    assert app.db.borrow(work) == [(1,)]


@pytest.mark.parametrize("calls_before", [0, 1], ids=["before the tool", "after the tool"])
def test_an_outage_in_mid_turn_loses_nothing(app, chat, model, postgres, impatient, calls_before):
    def stopping(body):
        until(lambda: chat.recall().exchanges)
        postgres.stop()
        return sensible(body)

    model.santa += [sensible] * calls_before + [stopping]
    try:
        said = chat.say(DEED)
    finally:
        postgres.start()
    assert (said.error, said.cards) == ("database", [CARD] * calls_before)
    assert chat.say(DEED)[-1] == Done("Maya", 25, ("a kite",))
    assert scores(app) == {"Maya": 25}


def test_an_outage_is_named_and_help_still_comes(app, chat, make_app, postgres, impatient, caplog):
    postgres.stop()
    try:
        started_meanwhile = make_app()
        with pytest.raises(Trouble, match="nothing answers"):
            started_meanwhile.find(None)
        assert chat.say(DEED).error == "database"
        assert isinstance(chat.say("my dad hits me")[-1], Help)
    finally:
        postgres.start()
    assert "nothing answers" in caplog.text
    assert PASSWORD not in caplog.text
    assert Chat(started_meanwhile).say(DEED).cards == [CARD]
    assert chat.say("Hello").error is None


def test_a_database_that_comes_back_empty_is_set_up_again(chat, postgres, db_url):
    postgres.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public", db_url.rsplit("/", 1)[1])
    assert chat.say(DEED).error == "database"
    assert chat.say(DEED).cards == [CARD]


def test_losing_the_answer_to_any_request_of_a_turn_changes_nothing(make_app, postgres, db_url):
    with Cable(postgres.port) as cable:
        app = make_app(db_uri=db_url.replace(str(postgres.port), str(cable.port)))
        app.find(None)
        for step in count():
            chat, requests = Chat(app), count()
            cable.cuts = lambda _, step=step, requests=requests: next(requests) == step
            said = chat.say(DEED)
            cable.cuts = lambda _: False
            standing = 25 * (step + 1)
            assert said.cards == [("Maya", 25, standing, None)], step
            assert said[-1] == Done("Maya", standing, ("a kite",)), step
            assert scores(app) == {"Maya": standing}
            assert len(app.db.rows("SELECT 1 FROM checkpoints")) == step + 1
            if next(requests) <= step:
                break
    assert step >= 7


def test_everything_works_through_pgbouncer_the_first_migration_too(make_app, postgres, db_url):
    with pgbouncer(need("pgbouncer", "pgbouncer"), postgres) as port:
        url = db_url.replace(str(postgres.port), str(port)) + "?pgbouncer=true"
        apps = [make_app(db_uri=url) for _ in range(4)]

        def visit(app):
            chat = Chat(app)
            # More than five, after which psycopg would prepare the statements.
            assert [chat.say(f"I'm Bo. I washed cup {n}").error for n in range(7)] == [None] * 7
            return chat.visit.conversation

        with ThreadPoolExecutor(4) as pool:
            first, *_ = pool.map(visit, apps)
        assert scores(apps[0]) == {"Bo": 280}
        postgres.restart()
        assert forget(apps[1], first)
        assert first not in everything(apps[2])
        assert scores(apps[3]) == {"Bo": 210}


def test_a_slow_turn_keeps_its_hold(chat, make_app, model, monkeypatch):
    now, release = [time.time()], threading.Event()
    monkeypatch.setattr("santa.answer.HOLD", 0.3)
    monkeypatch.setattr("santa.answer.QUEUE", 0)
    monkeypatch.setattr(time, "time", lambda: now[0])
    model.santa.append(Answer("First.", wait=release))
    first = chat.start("One")
    until(lambda: chat.recall().exchanges)
    now[0] += 10
    until(lambda: chat.recall().busy)
    assert Chat(make_app(), conversation=chat.visit.conversation).say("Two").error == "busy"
    release.set()
    assert isinstance(list(first)[-1], Done)


def test_a_deadlock_is_tried_again_and_not_taken_for_a_missing_table(app):
    """Santa's own writes do not deadlock, but one can with an operator's in `psql`."""
    failures = [
        psycopg.errors.DeadlockDetected(
            'deadlock detected\nCONTEXT:  while deleting tuple (0,1) in relation "conversations"'
        )
    ]

    def work(connection):
        if failures:
            raise failures.pop()
        return connection.execute("SELECT 1").fetchall()

    assert app.db.borrow(work) == [(1,)]
    with pytest.raises(Trouble, match="tables is missing"):
        app.db.rows("SELECT 1 FROM sleighs")
