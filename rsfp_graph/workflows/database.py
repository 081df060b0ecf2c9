"""Opening, starting, stopping, describing and backing up the database."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from rsfp_graph.graph.backup import backup, restore
from rsfp_graph.graph.server.jars import has_browser
from rsfp_graph.graph.server.local import USERNAME, LocalServer
from rsfp_graph.graph.store import Graph, connect, connect_as_stored, own_server_uri
from rsfp_graph.support.files import home_folder

__all__ = [
    "Graph",
    "Status",
    "backup",
    "connect",
    "connect_as_stored",
    "demo_home",
    "restore",
    "server_status",
    "start_in_background",
    "start_server",
    "stop_server",
]


@dataclass(frozen=True)
class Status:
    """Where the database is and how to log in. `home` is None for the user's own server."""

    running: bool
    home: Path | None
    uri: str | None = None
    browser: str | None = None
    username: str | None = None
    password_file: Path | None = None
    release: str | None = None
    release_state: str | None = None


def server_status(home: Path | None = None) -> Status:
    """Describe the database without starting it."""
    server = LocalServer(home)
    if not own_server_uri(home) and not server.running():
        return Status(running=False, home=server.home)
    with connect_as_stored(home) as graph:
        release, state = graph.latest_release() or (None, None)
        running = graph.server and server.running()
        if not running:
            return Status(True, None, graph.uri, None, graph.auth[0], None, release, state)
        browser = running.browser_url if has_browser() else None
        return Status(True, server.home, graph.uri, browser, USERNAME, server.password_file, release, state)


def start_server(home: Path | None = None) -> Status:
    """Start the private server, unless it runs already or `NEO4J_URI` names another."""
    connect_as_stored(home).close()
    return server_status(home)


def demo_home() -> Path:
    """Apart from the user's own data, so that simulated proteins never mix with real ones."""
    return home_folder() / "demo"


def start_in_background(home: Path) -> Future[object]:
    """Start the private server while the caller does something else."""
    pool = ThreadPoolExecutor(1)
    starting: Future[object] = pool.submit(LocalServer(home).start)
    pool.shutdown(wait=False)
    return starting


def stop_server(home: Path | None = None) -> bool:
    """Stop the private server, and return whether it was running."""
    return LocalServer(home).stop()
