"""Stands between Jupyter and GoNB: relay.py CONNECTION-FILE COMMAND...

GoNB runs the cells that wait even after a failure or a Stop, and cannot be interrupted while it
compiles. The relay passes every message on, but hands GoNB one cell at a time, so that it can drop
the cells behind one that went wrong.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import zmq
from jupyter_client.session import Session

Frames = list[bytes]
Message = dict[str, Any]

CHANNELS = ["shell", "control", "stdin", "iopub", "hb"]
OUTPUTS = {"stream", "display_data", "update_display_data", "execute_result", "error"}
TICK_MILLISECONDS = 50
PATIENCE_SECONDS = 2  # after which a cell with no output says what it is doing
NOBODY = b"nobody"  # the sender of the relay's own requests, so that no client gets their replies

# A new kernel builds against the project's source, with no download and no debugging tables.
CONNECT = """%noautoget
%goflags -ldflags=-w
!*rm -f go.work && go work init . "$GRWNN_SOURCE"
"""
# It also knows these packages. GoNB drops those that a cell does not use, whereas for a missing
# one goimports would search all modules, and might take another of the same name.
PACKAGES = {
    "": "bytes cmp context errors flag fmt io maps math os path/filepath slices sort strconv strings time",
    "github.com/grwnn/grwnn/": "data data/catalog plots notebooks/nb notebooks/course notebooks/course/probe "
    "grwnn grwnn/experiment grwnn/fixedpoint grwnn/history grwnn/kernel grwnn/nn",
    "github.com/gomlx/": "compute/dtypes gomlx/core/autodiff gomlx/core/graph",
    "gonum.org/v1/gonum/": "floats mat",
}
IMPORTS = "".join(f'import "{root}{path}"\n' for root, paths in PACKAGES.items() for path in paths.split())

# GoNB writes this to standard error when a process fails. Unless that is a `!` line, it also reports an error.
EXIT_STATUS = re.compile(r"(exit status \d+|signal: .+)\n")
# The frame of a stack trace in which Go computes the global variables.
IN_GLOBALS = re.compile(r"^main\.init\(\)\n.*?(/.*main\.go):(\d+)", re.MULTILINE)
DECLARATION = re.compile(r"^\t(\w+(?:, \w+)*)(?: [^=\n]+)? = ", re.MULTILINE)


@dataclass
class Cell:
    """A request to execute, and what has come of it."""

    frames: Frames
    sender: list[bytes]
    request: Message
    started: float = 0
    stopped: bool = False
    exit_status: str = ""
    has_output: bool = False
    status: str = ""  # the line that shows until there is output
    stderr: deque[str] = field(default_factory=lambda: deque(maxlen=100))
    reply: Message | None = None
    idle: Frames | None = None  # GoNB's last message about the cell


def advice_on_panic(stderr: str) -> list[str]:
    """Names the global variable whose value panicked, if one did."""
    frame = IN_GLOBALS.search(stderr)
    if frame is None or not Path(frame[1]).is_file():
        return []
    above = Path(frame[1]).read_text(encoding="utf-8").split("\n")[: int(frame[2])]
    declared = DECLARATION.findall("\n".join(above))
    if not declared:
        return []
    names = [name for name in declared[-1].split(", ") if name != "_"]
    removal = "run a cell that holds only this line:\n%rm " + " ".join(names) if names else "restart the kernel."
    return [
        f"This comes from `var {declared[-1]}`, which stays in every later cell, even if you delete its line.",
        f"Correct it and run its cell again. To remove it, {removal}",
    ]


class Relay:
    """Has a socket towards Jupyter (outer) and one towards GoNB (inner) for each channel."""

    def __init__(self, outer: dict[str, Any], inner: dict[str, Any], gonb: subprocess.Popen[bytes]) -> None:
        self.gonb = gonb
        self.session = Session(key=outer["key"].encode(), signature_scheme=outer["signature_scheme"])
        self.context = zmq.Context()
        self.context.setsockopt(zmq.SNDHWM, 0)  # no message is dropped, however many wait
        self.context.setsockopt(zmq.RCVHWM, 0)
        self.context.setsockopt(zmq.RECONNECT_IVL, 10)
        self.outer: dict[str, zmq.Socket[bytes]] = {}
        self.inner: dict[str, zmq.Socket[bytes]] = {}
        self.poller = zmq.Poller()
        for channel in CHANNELS:
            self.outer[channel] = self.context.socket(zmq.PUB if channel == "iopub" else zmq.ROUTER)
            self.outer[channel].bind(address(outer, channel))
            self.inner[channel] = self.context.socket(zmq.SUB if channel == "iopub" else zmq.DEALER)
            self.inner[channel].identity = b"relay"  # GoNB asks for input from whoever sent the cell
            self.inner[channel].connect(address(inner, channel))
            self.poller.register(self.outer[channel], zmq.POLLIN)
            self.poller.register(self.inner[channel], zmq.POLLIN)
        self.inner["iopub"].subscribe(b"")
        self.subscribed = False  # until a first message shows it, the end of a cell could be missed
        self.waiting: deque[Cell] = deque([self.hidden_cell(CONNECT + IMPORTS)])
        self.running: Cell | None = None

    def hidden_cell(self, code: str) -> Cell:
        content = {"code": code, "silent": True, "store_history": False, "stop_on_error": False}
        request = self.session.msg("execute_request", content)
        return Cell(self.session.serialize(request, ident=NOBODY), [NOBODY], request)

    def serve(self) -> None:
        """Passes messages on until GoNB has ended."""
        while True:
            ready = dict(self.poller.poll(TICK_MILLISECONDS))
            for channel in CHANNELS:
                while self.outer[channel] in ready and self.outer[channel].poll(0):
                    self.from_jupyter(channel, self.outer[channel].recv_multipart())
                while self.inner[channel] in ready and self.inner[channel].poll(0):
                    self.from_gonb(channel, self.inner[channel].recv_multipart())
            if not ready and self.gonb.poll() is not None:
                return
            if self.running is not None:
                self.attend(self.running, idle=not ready)
            if self.running is None and self.waiting and self.subscribed:
                self.running = self.waiting.popleft()
                self.running.started = time.monotonic()
                self.inner["shell"].send_multipart(self.running.frames)

    def from_jupyter(self, channel: str, frames: Frames) -> None:
        if channel in ("shell", "control"):
            try:
                sender, parts = self.session.feed_identities(frames)
                message = self.session.deserialize(parts)
            except (ValueError, TypeError):
                return  # it is not signed with this kernel's key
            if message["msg_type"] == "execute_request":
                self.waiting.append(Cell(frames, sender, message))
                return
            if message["msg_type"] == "interrupt_request" and self.running is not None:
                self.running.stopped = True
        self.inner[channel].send_multipart(frames)

    def from_gonb(self, channel: str, frames: Frames) -> None:
        self.subscribed |= channel == "iopub"
        cell = self.running
        if cell is not None and channel in ("shell", "iopub"):
            message = self.session.deserialize(self.session.feed_identities(frames)[1])
            if message["parent_header"].get("msg_id") == cell.request["msg_id"]:
                self.about_cell(cell, message, frames)
                return
        self.outer[channel].send_multipart(frames)

    def about_cell(self, cell: Cell, message: Message, frames: Frames) -> None:
        """Passes the running cell's outputs on, and holds back the two messages that end it."""
        kind, content = message["msg_type"], message["content"]
        if kind == "execute_reply":
            cell.reply = content
            return
        if content.get("execution_state") == "idle":
            cell.idle = frames
            return
        if kind == "error" and cell.stopped:
            return  # only the complaint that the compiler or the program was interrupted
        if kind in OUTPUTS:
            self.show_status(cell, "")
            cell.has_output = True
        if kind == "stream" and content["name"] == "stderr":
            if EXIT_STATUS.fullmatch(content["text"]):
                cell.exit_status = content["text"].strip()
                return  # an error will say it
            cell.stderr.append(content["text"])
        self.outer["iopub"].send_multipart(frames)

    def attend(self, cell: Cell, idle: bool) -> None:
        seconds = time.monotonic() - cell.started
        if cell.reply is not None and cell.idle is not None:
            self.finish(cell, cell.reply, cell.idle)
        elif cell.stopped and idle:
            self.interrupt_again()
        elif idle and not cell.has_output and seconds >= PATIENCE_SECONDS:
            self.show_status(cell, f"{'Compiling' if self.compilers() else 'Running'}, {seconds:.0f} s")

    def compilers(self) -> list[psutil.Process]:
        """Returns the processes that are making the cell into a program."""
        found = []
        with contextlib.suppress(psutil.Error):  # one has just ended
            for child in psutil.Process(self.gonb.pid).children():
                if child.name() in ("go", "goimports"):
                    found += [child, *child.children(recursive=True)]
        return found

    def interrupt_again(self) -> None:
        """Interrupts the compiler, or a program that began after the Stop. GoNB signals a program only once."""
        for process in self.compilers():
            with contextlib.suppress(psutil.Error):
                process.send_signal(signal.SIGINT)
        self.session.send(self.inner["control"], "interrupt_request", {}, ident=NOBODY)

    def show_status(self, cell: Cell, status: str) -> None:
        if status == cell.status:
            return
        cell.status = status
        self.publish(cell, "clear_output", {"wait": status != ""})
        if status:
            self.publish(cell, "stream", {"name": "stdout", "text": status})

    def finish(self, cell: Cell, reply: Message, idle: Frames) -> None:
        self.running = None
        self.show_status(cell, "")
        shell_failed = cell.exit_status != "" and reply["status"] == "ok"
        failed = shell_failed or reply["status"] != "ok"
        dropped: deque[Cell] = deque()
        if cell.stopped or failed and cell.request["content"].get("stop_on_error", True):
            dropped, self.waiting = self.waiting, dropped

        lines = ["Stopped."] if cell.stopped else advice_on_panic("".join(cell.stderr))
        if shell_failed:
            lines.append(cell.exit_status)
        if dropped:
            lines.append("The cells after this one were not run.")
        error = {"ename": "Stopped" if cell.stopped else "Failed", "evalue": "", "traceback": lines}
        if lines:
            self.publish(cell, "error", error)
        if cell.stopped or shell_failed:
            reply = {"status": "error", "execution_count": reply.get("execution_count"), **error}
        self.answer(cell, reply)
        self.outer["iopub"].send_multipart(idle)

        for other in dropped:
            self.publish(other, "status", {"execution_state": "busy"})
            self.answer(other, {"status": "aborted"})
            self.publish(other, "status", {"execution_state": "idle"})

    def publish(self, cell: Cell, kind: str, content: Message) -> None:
        self.session.send(self.outer["iopub"], kind, content, parent=cell.request)

    def answer(self, cell: Cell, content: Message) -> None:
        self.session.send(self.outer["shell"], "execute_reply", content, parent=cell.request, ident=cell.sender)


def address(connection: dict[str, Any], channel: str) -> str:
    separator = ":" if connection["transport"] == "tcp" else "-"
    return f"{connection['transport']}://{connection['ip']}{separator}{connection[channel + '_port']}"


def main() -> int:
    os.environ.setdefault("GRWNN_SOURCE", str(Path(__file__).resolve().parents[2]))
    file = Path(sys.argv[1])
    outer = json.loads(file.read_text(encoding="utf-8"))
    # GoNB listens on sockets in a private folder. It reads the kernel's id from the file's name.
    with tempfile.TemporaryDirectory(prefix="grwnn-") as folder:
        inner = {**outer, "transport": "ipc", "ip": folder + "/s"}
        inner_file = Path(folder, file.name)
        inner_file.write_text(json.dumps(inner), encoding="utf-8")
        gonb = subprocess.Popen([*sys.argv[2:], "--kernel", str(inner_file)])
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: gonb.terminate())
        try:
            relay = Relay(outer, inner, gonb)
            relay.serve()
            relay.context.destroy(linger=200)
        finally:
            gonb.terminate()
        return gonb.wait()


if __name__ == "__main__":
    sys.exit(main())
