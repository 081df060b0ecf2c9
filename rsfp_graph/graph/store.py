"""The connection to Neo4j, and the few ways in which the rest of the code queries it."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import neo4j

from rsfp_graph.errors import InputError, RsfpError
from rsfp_graph.graph.failures import DeadlockError, explained
from rsfp_graph.graph.migrations import SCHEMA_VERSION, migrate
from rsfp_graph.graph.server.local import DATABASE, USERNAME, LocalServer
from rsfp_graph.support.progress import say

if TYPE_CHECKING:
    import polars as pl

ROWS_PER_BATCH = 20_000

Runner = neo4j.Session | neo4j.Transaction


class Queries:
    """What both a `Graph` and one transaction on it can do."""

    def _runner(self, access: str) -> AbstractContextManager[Runner]:
        raise NotImplementedError

    def rows(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        with self._runner(neo4j.READ_ACCESS) as runner:
            return runner.run(query, parameters).data()

    def write(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        with self._runner(neo4j.WRITE_ACCESS) as runner:
            return runner.run(query, parameters).data()

    def table(self, query: str, schema: Mapping[str, Any], /, **parameters: Any) -> "pl.DataFrame":
        """Read in bulk: each record of the query holds parallel lists, one for each column of `schema`.

        `collect` drops nulls, so collect the nodes and take lists from them: `[n IN nodes | n.name]`.
        """
        import polars as pl

        with self._runner(neo4j.READ_ACCESS) as runner:
            parts = [
                pl.DataFrame([_series(name, record[name], kind) for name, kind in schema.items()])
                for record in runner.run(query, parameters)
            ]
        return pl.concat(parts, rechunk=True) if parts else pl.DataFrame(schema=schema)

    def write_table(self, query: str, frame: "pl.DataFrame", /, **parameters: Any) -> None:
        """Run `query` for each row `i` of the frame, in batches. Each column is a list: `$start[i]`."""
        for batch in frame.iter_slices(ROWS_PER_BATCH):
            columns = batch.to_dict(as_series=False)
            self.write(
                f"UNWIND range(0, $rows - 1) AS i\n{query}", rows=batch.height, **columns, **parameters
            )


def _series(name: str, values: list[Any], kind: Any) -> "pl.Series":
    import polars as pl

    if kind != pl.List:
        return pl.Series(name, values, kind)
    # Given lists, polars makes a series of each, which takes seven times as long as this.
    return pl.Series([json.dumps(values)]).str.json_decode(pl.List(kind))[0].alias(name)


class Transaction(Queries):
    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def _runner(self, access: str) -> AbstractContextManager[Runner]:
        return nullcontext(self._transaction)


class Graph(Queries):
    """An open database. `server` is the private server, or None for the user's own."""

    def __init__(
        self,
        uri: str,
        username: str,
        password: str,
        database: str = DATABASE,
        server: LocalServer | None = None,
    ) -> None:
        self.database = database
        self.server = server
        self.auth = (username, password)
        self.kept: dict[str, Any] = {}
        """What was slow to read and can no longer change, for callers that ask again."""
        self._writer = threading.local()
        self._open(uri)

    def _open(self, uri: str) -> None:
        self.uri = uri
        with explained(uri):
            self.driver = neo4j.GraphDatabase.driver(
                uri, auth=self.auth, notifications_min_severity="OFF", telemetry_disabled=True
            )

    def reconnect(self) -> None:
        """Follow the private server after it was restarted, perhaps on another port."""
        assert self.server is not None
        self.driver.close()
        self._open(self.server.start().uri)

    def close(self) -> None:
        self.driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _runner(self, access: str) -> Iterator[neo4j.Session]:
        if self.server and access == neo4j.WRITE_ACCESS:
            self.server.require_disk_space()
        with (
            explained(self.uri),
            self.driver.session(database=self.database, default_access_mode=access) as session,
        ):
            yield session

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Everything in the block is stored together, or not at all."""
        with self._runner(neo4j.WRITE_ACCESS) as session, session.begin_transaction(timeout=0) as transaction:
            yield Transaction(transaction)

    def contending(self, work: Callable[[Transaction], None]) -> None:
        """Do `work` in one transaction, and again if it deadlocks with another that runs beside it."""
        while True:
            with suppress(DeadlockError):
                with self.transaction() as transaction:
                    work(transaction)
                return

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer for the length of the block, waiting for another to finish.

        The lock is a unique key that an open transaction claims and never commits. So the server frees it
        if this process dies, and no query in the block can come upon it and wait for ever.
        """
        if getattr(self._writer, "holds_lock", False):
            yield
            return
        if not self.rows("SHOW CONSTRAINTS YIELD name WHERE name = 'database_id'"):
            self.write(
                "CREATE CONSTRAINT database_id IF NOT EXISTS FOR (n:RsfpDatabase) REQUIRE n.id IS UNIQUE"
            )
        if not self.rows("MATCH (n:RsfpDatabase) RETURN 1"):
            self.write("MERGE (n:RsfpDatabase {id: 1}) ON CREATE SET n.schema_version = $v", v=SCHEMA_VERSION)
        notice = threading.Timer(3, say, ["Waiting for another rsfp command that is writing to the graph."])
        with self._runner(neo4j.WRITE_ACCESS) as session, session.begin_transaction(timeout=0) as holder:
            notice.start()
            try:
                holder.run("CREATE (:RsfpDatabase {id: 'writer'})").consume()
                notice.cancel()
                self._writer.holds_lock = True
                yield
            finally:
                notice.cancel()
                self._writer.holds_lock = False
            holder.rollback()

    @contextmanager
    def pausing_writers(self) -> Iterator[None]:
        """For a job that restarts the private server: wait for the writer, and let no command connect."""
        assert self.server is not None
        with ExitStack() as held:
            with self.writing():
                held.enter_context(self.server.lock)
            yield

    def is_empty(self) -> bool:
        """Whether the database holds nothing at all, ours or anyone else's."""
        return not self.rows("MATCH (n) WHERE NOT n:RsfpDatabase RETURN 1 LIMIT 1")

    def latest_release(self) -> tuple[str, str] | None:
        """The name and state of the release loaded last."""
        latest = self.rows("MATCH (r:Release) RETURN r.name, r.state ORDER BY r.order DESC LIMIT 1")
        return (latest[0]["r.name"], latest[0]["r.state"]) if latest else None

    def require_ready(self) -> str:
        """The name of the current release. Refuses a graph that is empty, half loaded or half published."""
        release = self.require_loaded()
        half = "MATCH (run:Run) WHERE run.state IN ['publishing', 'withdrawing'] RETURN run.name, run.state"
        for run in self.rows(half):
            finish = "restore" if run["run.state"] == "publishing" else "delete --force"
            raise RsfpError(
                f"Run {run['run.name']} is only half published, so the predictions are a mix of old and new. "
                f"If no command is running, `rsfp runs {finish} {run['run.name']}` finishes the job."
            )
        return release

    def require_loaded(self) -> str:
        """Like `require_ready`, for a job that reads no prediction or is about to write them all."""
        latest = self.latest_release()
        if latest is None:
            raise InputError("The graph is empty. Load a release with `rsfp load`, or try `rsfp demo`.")
        name, state = latest
        if state != "ready":
            raise RsfpError(
                f"Release {name} is only half loaded. If no load is running, run the same "
                f"`rsfp load {name} …` again to finish it."
            )
        return name


def connect(home: Path | None = None) -> Graph:
    """Open the server that `NEO4J_URI` names or, without one or given a `home`, the private server.

    A database that an earlier version wrote is migrated first.
    """
    graph = connect_as_stored(home)
    try:
        migrate(graph)
    except BaseException:
        graph.close()
        raise
    return graph


def connect_as_stored(home: Path | None = None) -> Graph:
    """Like `connect`, for jobs that need no particular schema, such as a backup before migrating."""
    if uri := own_server_uri(home):
        if "NEO4J_PASSWORD" not in os.environ:
            raise InputError("NEO4J_URI is set, but NEO4J_PASSWORD is not.")
        username = os.environ.get("NEO4J_USERNAME") or USERNAME
        return Graph(
            uri, username, os.environ["NEO4J_PASSWORD"], os.environ.get("NEO4J_DATABASE") or DATABASE
        )
    server = LocalServer(home)
    return Graph(server.start().uri, USERNAME, server.password, server=server)


def own_server_uri(home: Path | None = None) -> str | None:
    """The address of the user's own server, if that is the one to use."""
    return os.environ.get("NEO4J_URI") if home is None else None
