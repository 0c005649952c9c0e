"""LangGraph's own savers, on our pool, saving a turn whole or not at all."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any, cast

import sqlalchemy as sa
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
lazy from langgraph.checkpoint.postgres import PostgresSaver
lazy from langgraph.checkpoint.sqlite import SqliteSaver

from db.database import Database

POSTGRES_TABLES = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")
STRICT = JsonPlusSerializer(allowed_msgpack_modules=None)  # Stored data names no code to run.


class TurnSaver(BaseCheckpointSaver[str]):
    """The checkpointer of one turn. What the graph saves stays in memory until `keep`.

    LangGraph also saves a run that fails. Such a checkpoint may hold an unanswered tool call,
    or words that must never be stored, so the turn decides.
    """

    def __init__(self, db: Database) -> None:
        super().__init__(serde=STRICT)
        self.db = db
        self.held: tuple[RunnableConfig, Checkpoint, CheckpointMetadata] | None = None

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self._with_saver(lambda saver: saver.get_tuple(config))

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        self.held = config, checkpoint, metadata
        return {"configurable": {**config["configurable"], "checkpoint_id": checkpoint["id"]}}

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        """Pending writes serve to resume half a turn, which we never do."""

    def get_next_version(self, current: str | None, channel: None) -> str:
        """Unique, or a turn that lost its hold could put its messages under the next one's."""
        return f"{int(str(current or 0).split('.')[0]) + 1:08}.{secrets.token_hex(4)}"

    @property
    def checkpoint_id(self) -> str:
        return self.held[1]["id"] if self.held else ""

    def keep(self) -> None:
        assert self.held, "the graph has not run"
        config, checkpoint, metadata = self.held
        versions = checkpoint["channel_versions"]
        self._with_saver(lambda saver: saver.put(config, checkpoint, metadata, versions))

    def _with_saver[T](self, work: Callable[[BaseCheckpointSaver[Any]], T]) -> T:
        """A saver per call: a shared one has a lock that would queue every visitor."""
        make = _postgres_saver if self.db.postgres else _sqlite_saver
        return self.db.borrow(lambda connection: work(make(connection)))


def _postgres_saver(connection: Any) -> BaseCheckpointSaver[Any]:
    return PostgresSaver(connection, serde=STRICT)


def _sqlite_saver(connection: Any) -> BaseCheckpointSaver[Any]:
    saver = SqliteSaver(connection, serde=STRICT)
    saver.is_setup = True
    return saver


def set_up_sqlite(connection: sa.Connection) -> None:
    SqliteSaver(cast(Any, connection.connection.driver_connection)).setup()


def set_up_postgres(connection: sa.Connection) -> None:
    """`PostgresSaver.setup`, but inside our locked transaction, where it cannot race."""
    steps = PostgresSaver.MIGRATIONS
    connection.exec_driver_sql(steps[0])
    done = connection.exec_driver_sql("SELECT count(*) FROM checkpoint_migrations").scalar_one()
    for version in range(done, len(steps)):
        connection.exec_driver_sql(steps[version].replace(" CONCURRENTLY", ""))
        connection.exec_driver_sql(f"INSERT INTO checkpoint_migrations VALUES ({version})")
