"""GoNB's process, with its sockets and with the processes that it starts."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import psutil
import zmq

CHANNELS = ["shell", "control", "stdin", "iopub", "hb"]


def address(connection: dict[str, Any], channel: str) -> str:
    separator = ":" if connection["transport"] == "tcp" else "-"
    return f"{connection['transport']}://{connection['ip']}{separator}{connection[channel + '_port']}"


def is_gopls(group: int) -> bool:
    return psutil.pid_exists(group) and psutil.Process(group).name() == "gopls"


class GoNB:
    """Listens on sockets in a private folder."""

    def __init__(self, context: zmq.Context[Any], connection_file: Path, command: list[str]) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="grwnn-")
        self.cells = Path(self.folder.name, "cells")  # is to be a link to the folder in which GoNB builds
        connection = {**json.loads(connection_file.read_bytes()), "transport": "ipc", "ip": self.folder.name + "/s"}
        file = Path(self.folder.name, connection_file.name)  # GoNB reads the kernel's id from the name
        file.write_text(json.dumps(connection), encoding="utf-8")
        self.process = subprocess.Popen([*command, "--kernel", str(file)])
        self.sockets: dict[str, zmq.Socket[bytes]] = {}
        for channel in CHANNELS:
            self.sockets[channel] = context.socket(zmq.SUB if channel == "iopub" else zmq.DEALER)
            self.sockets[channel].identity = b"relay"  # GoNB asks for input from whoever sent the cell
            self.sockets[channel].connect(address(connection, channel))
        self.sockets["iopub"].subscribe(b"")
        self.subscribed = False  # until a first message shows it, the end of a cell could be missed

    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def is_compiling(self) -> bool:
        with contextlib.suppress(psutil.Error):  # one has just ended
            return any(child.name() in ("go", "goimports") for child in psutil.Process(self.process.pid).children())
        return False

    def offspring(self, gopls: bool) -> list[psutil.Process]:
        """Returns the processes either of cells or of gopls. The relay's session holds even those whose parent has ended."""
        found = []
        for pid in set(psutil.pids()) - {os.getpid(), self.process.pid}:
            with contextlib.suppress(psutil.Error, OSError):  # it has just ended
                if os.getsid(pid) == os.getpid() and gopls == is_gopls(os.getpgid(pid)):
                    found.append(psutil.Process(pid))
        return found

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for process in self.offspring(gopls=True):
            with contextlib.suppress(psutil.Error):
                process.kill()
        for socket in self.sockets.values():
            socket.close(linger=0)
        self.folder.cleanup()
