"""The private Neo4j server of one home folder: started on demand, stopped on request."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil
from filelock import FileLock

from rsfp_graph.errors import InputError, RsfpError
from rsfp_graph.graph.failures import IF_DAMAGED
from rsfp_graph.graph.server import jvm, windows
from rsfp_graph.support.files import atomic_output, home_folder
from rsfp_graph.support.progress import say, stage

USERNAME = DATABASE = "neo4j"
_USUAL_PORTS = {"RSFP_BOLT_PORT": 7687, "RSFP_HTTP_PORT": 7474}
_SECONDS_TO_START = 900  # recovery after a crash in a large load takes minutes
_SECONDS_TO_STOP = 300
_MAIN_CLASS = "org.neo4j.server.CommunityEntryPoint"
_LOGINS = ("dbms", "databases/system", "transactions/system")
_LEAST_FREE_MEGABYTES = 500


@dataclass(frozen=True)
class Running:
    pid: int
    bolt_port: int
    http_port: int

    @property
    def uri(self) -> str:
        return f"bolt://{jvm.LOOPBACK}:{self.bolt_port}"

    @property
    def browser_url(self) -> str:
        return f"http://{jvm.LOOPBACK}:{self.http_port}/browser/"


class _PortTakenError(RsfpError):
    pass


class LocalServer:
    def __init__(self, home: Path | None = None) -> None:
        self.home = Path(home).expanduser().resolve() if home else home_folder()
        self.neo4j_home = self.home / "neo4j"
        self.password_file = self.home / "password"
        self.log_file = self.neo4j_home / "console.log"
        self.data = self.neo4j_home / "data"
        self._replaced_data = self.neo4j_home / "data.replaced"
        self._state_file = self.neo4j_home / "server.json"
        self.lock = FileLock(self.home / "server.lock", is_singleton=True)
        """Held to start or stop the server, and for as long as a job needs it stopped."""

    @property
    def password(self) -> str:
        if not self.password_file.exists():
            raise RsfpError(
                f"{self.password_file} is missing. Put the database's password back in it, or set a new "
                "one: `rsfp db stop`, then `rsfp db start`."
            )
        return self.password_file.read_text().strip()

    def running(self) -> Running | None:
        """The server, if its process is alive. A record left by a dead one is ignored."""
        try:
            state = Running(**json.loads(self._state_file.read_text()))
            process = psutil.Process(state.pid)
            # The id may since have gone to another program, and a copied home has its original's record.
            # A server's folder follows a move, or is gone if the move was to another disk.
            folder = Path(process.cwd())
            is_neo4j = any(
                word.endswith(jvm.argument_file(folder, _MAIN_CLASS).name) for word in process.cmdline()
            )
            return state if is_neo4j and (not folder.exists() or folder.samefile(self.neo4j_home)) else None
        except (FileNotFoundError, ValueError, TypeError, psutil.Error):
            return None

    def has_database(self) -> bool:
        return (self.data / "databases" / DATABASE).exists() or self._replaced_data.exists()

    def start(self) -> Running:
        """Return the server once it answers, starting it if need be."""
        self.make_home()
        with self.lock:
            if (state := self.running()) and self._was_moved(state):
                say(f"{self.home} was moved while its Neo4j ran, so the server is restarted.")
                self.stop()
            state = self.running()
            state = self._await_start(state) if state else self._start_anew()
            self._discard_leftovers()
            return state

    def stop(self) -> bool:
        """Stop the server cleanly, and return whether it was running."""
        if not self.neo4j_home.exists():
            return False
        with self.lock:
            state = self.running()
            if state is None:
                return False
            if psutil.WINDOWS:
                windows.interrupt(state.pid)
            else:
                psutil.Process(state.pid).terminate()
            deadline = time.monotonic() + _SECONDS_TO_STOP
            with stage("Stopping Neo4j"):
                while _is_alive(state.pid):
                    if time.monotonic() > deadline:
                        raise RsfpError(f"Neo4j (process {state.pid}) has not stopped. See {self.log_file}.")
                    time.sleep(0.05)
            self._state_file.unlink()
            return True

    def make_home(self) -> None:
        self.neo4j_home.mkdir(mode=0o700, parents=True, exist_ok=True)

    def require_disk_space(self) -> None:
        """A transaction log that runs out of room mid-write can be left unreadable, so stop well before."""
        free = shutil.disk_usage(self.neo4j_home).free // 2**20
        if free < _LEAST_FREE_MEGABYTES:
            raise RsfpError(
                f"The disk that holds {self.home} is full: {free} MB are free, and writing needs "
                f"{_LEAST_FREE_MEGABYTES}. What was stored is safe. Free some space and run the same "
                "command again."
            )

    def fresh_workspace(self) -> Path:
        """An empty Neo4j home in which the admin tool can build a store for `adopt`. Hold the lock."""
        self._discard_workspaces()
        workspace = self.neo4j_home / f"building-{secrets.token_hex(4)}"
        workspace.mkdir()
        return workspace

    def adopt(
        self, workspace: Path, *, keep_logins: bool = True, check: Callable[[], object] = lambda: None
    ) -> None:
        """Replace the database by the one built in `workspace`, and start it.

        If that fails, or `check` then does, the old one is put back. A kill leaves one or the other whole.
        """
        with self.lock:
            self.stop()
            self._undo_half_swap()
            for kept in (name for name in _LOGINS if keep_logins and (self.data / name).exists()):
                shutil.copytree(self.data / kept, workspace / "data" / kept, dirs_exist_ok=True)
            shutil.rmtree(self._replaced_data, ignore_errors=True)
            if self.data.exists():
                self.data.rename(self._replaced_data)
            (workspace / "data").rename(self.data)
            try:
                self.start()
                check()
            except RsfpError:
                self.stop()
                self.data.rename(workspace / "data")
                self._undo_half_swap()
                raise
            shutil.rmtree(self._replaced_data, ignore_errors=True)

    def _was_moved(self, state: Running) -> bool:
        """Such a server would go on writing to the paths that it started with."""
        return (
            f"@{jvm.argument_file(self.neo4j_home, _MAIN_CLASS)}" not in psutil.Process(state.pid).cmdline()
        )

    def _undo_half_swap(self) -> None:
        if self._replaced_data.exists() and not self.data.exists():
            self._replaced_data.rename(self.data)

    def _discard_leftovers(self) -> None:
        """Of a restore or an import that was killed."""
        if self.lock.lock_counter == 1:  # else they belong to the job that holds the lock
            self._discard_workspaces()
            shutil.rmtree(self._replaced_data, ignore_errors=True)

    def _discard_workspaces(self) -> None:
        for abandoned in self.neo4j_home.glob("building-*"):
            shutil.rmtree(abandoned, ignore_errors=True)

    def _start_anew(self) -> Running:
        self._undo_half_swap()
        say(f"Starting the private Neo4j in {self.home}; `rsfp db stop` stops it.")
        self._ensure_password()
        try:
            return self._launch(_choose_ports(prefer_usual=True))
        except _PortTakenError:  # by a server that started at the same moment
            return self._launch(_choose_ports(prefer_usual=False))

    def _ensure_password(self) -> None:
        if self.password_file.exists() and (self.data / "dbms" / "auth.ini").exists():
            return
        # Logins live in the system database, apart from the graph, and it is made anew if absent.
        for logins in ("databases/system", "transactions/system"):
            shutil.rmtree(self.data / logins, ignore_errors=True)
        password = self.password if self.password_file.exists() else secrets.token_hex(16)
        jvm.run_admin_tool(self.neo4j_home, "dbms", "set-initial-password", password, short=True)
        with atomic_output(self.password_file) as partial:
            partial.touch(mode=0o600)
            partial.write_text(password + "\n")

    def _launch(self, ports: list[int]) -> Running:
        jvm.write_configuration(self.neo4j_home, *ports)
        arguments = [
            f"--home-dir={self.neo4j_home}",
            f"--config-dir={self.neo4j_home / 'conf'}",
            "--console-mode",
        ]
        command = jvm.java_command(self.neo4j_home, _MAIN_CLASS, arguments)
        with self.log_file.open("wb") as log, atomic_output(self._state_file) as partial:
            process = psutil.Popen(
                command,
                cwd=self.neo4j_home,
                env=jvm.java_environment(self.neo4j_home),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # it outlives the command, and a Ctrl-C meant for the command
                creationflags=windows.own_console() if psutil.WINDOWS else 0,
            )
            state = Running(process.pid, *ports)
            partial.write_text(json.dumps(asdict(state)))
        with stage("Starting Neo4j"):
            return self._await_start(state)

    def _await_start(self, state: Running) -> Running:
        deadline = time.monotonic() + _SECONDS_TO_START
        while time.monotonic() < deadline:
            alive = _is_alive(state.pid)
            log = self.log_file.read_text(errors="replace")
            if alive and " Started.\n" in log:
                return state
            if not alive:
                failure = _PortTakenError if "already in use" in log else RsfpError
                raise failure(
                    f"Neo4j could not start: {jvm.cause_in(log)}\nIts log is {self.log_file}. {IF_DAMAGED}"
                )
            time.sleep(0.05)
        raise RsfpError(f"Neo4j has not started after {_SECONDS_TO_START} s. Its log is {self.log_file}.")


def _is_alive(pid: int) -> bool:
    try:
        process = psutil.Process(pid)
        # A Java process shows as a zombie while its last threads still hold the store's lock.
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def _choose_ports(prefer_usual: bool) -> list[int]:
    """Bolt and HTTP ports: those the user set, else the usual ones if they are free, else any."""
    ports = []
    for variable, usual in _USUAL_PORTS.items():
        if chosen := os.environ.get(variable):
            if not chosen.isdecimal() or not 0 < int(chosen) < 2**16:
                raise InputError(f"{variable} must be a port number, not {chosen!r}.")
            if not _free_port(int(chosen)):
                raise RsfpError(f"Port {chosen} ({variable}) is in use. Choose another, or unset it.")
            ports.append(int(chosen))
        else:
            ports.append((prefer_usual and _free_port(usual)) or _free_port(0))
    return ports


def _free_port(wanted: int) -> int:
    """`wanted` (for 0, any port) if nothing listens on it, else 0."""
    try:
        with socket.create_server((jvm.LOOPBACK, wanted)) as probe:
            return probe.getsockname()[1]
    except OSError:
        return 0
