"""Stands between Jupyter and GoNB: relay.py CONNECTION-FILE COMMAND...

The relay passes every message on, but hands GoNB one request at a time. So it can stop a cell at any stage,
undo one that went wrong and drop those behind it, and replace a GoNB that hangs or has crashed.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import shlex
import signal
import sys
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import zmq
from gonb import CHANNELS, GoNB, address
from jupyter_client.session import Session

Frames = list[bytes]
Message = dict[str, Any]

HELP = {"inspect_request", "complete_request"}
OUTPUTS = {"stream", "display_data", "update_display_data", "execute_result", "error"}
TICK_SECONDS = 0.05
PATIENCE_SECONDS = 2  # after which a cell with no output says what it is doing
KILL_SECONDS = 5  # from a Stop until a program that still runs is killed
RESTART_SECONDS = 8  # from a Stop until a GoNB that has not answered is replaced
HELP_SECONDS = 30  # after which help counts as stopped
NOBODY = b"nobody"  # the sender of the relay's own requests, so that no client gets their replies

# A new kernel builds against the project's source, with no download and no debugging tables.
CONNECT = """%noautoget
%goflags -ldflags=-w
!*rm -f go.work && go work init . "$GRWNN_SOURCE"
"""
# GoNB writes this to standard error when a process fails. Unless that is a `!` line, it also reports an error.
EXIT_STATUS = re.compile(r"(exit status \d+|signal: .+)\n")
# A cell with a declaration before any %%.
DECLARES = re.compile(r"((?!%%).*\n)*(const|func|type|var) ")
# What must not happen again when a new GoNB takes in the cells: a cell that is not Go, and lines that act.
ACTIONS = re.compile(r"\A(//gonb:)?%%\w[\s\S]*|^(//gonb:)?(!|%capture|%wasm|%widgets|%with_)(.*\\\n)*.*", re.MULTILINE)


@dataclass
class Job:
    """A request to execute or to help, and what has come of it."""

    frames: Frames
    sender: list[bytes]
    request: Message
    started: float = 0
    stopped: float = 0  # the time of the Stop
    searched: float = 0  # when its processes were last looked for
    spared: set[int] = field(default_factory=set)  # processes that are older than the job, or were interrupted
    interrupted: list[psutil.Process] = field(default_factory=list)
    exit_status: str = ""
    has_output: bool = False
    status: str = ""  # the line that shows until there is output
    reply: Message | None = None
    idle: bool = False  # GoNB has sent its last message about the job

    @property
    def is_own(self) -> bool:
        return self.sender == [NOBODY]

    @property
    def is_cell(self) -> bool:
        return self.request["msg_type"] == "execute_request" and not self.is_own


class Relay:
    """Has a socket towards Jupyter for each channel, as GoNB has one towards the relay."""

    def __init__(self, connection_file: Path, command: list[str]) -> None:
        connection = json.loads(connection_file.read_bytes())
        self.session = Session(key=connection["key"].encode(), signature_scheme=connection["signature_scheme"])
        self.context = zmq.Context()
        self.context.setsockopt(zmq.SNDHWM, 0)  # no message is dropped, however many wait
        self.context.setsockopt(zmq.RCVHWM, 0)
        self.context.setsockopt(zmq.RECONNECT_IVL, 10)
        self.sockets: dict[str, zmq.Socket[bytes]] = {}
        for channel in CHANNELS:
            self.sockets[channel] = self.context.socket(zmq.PUB if channel == "iopub" else zmq.ROUTER)
            self.sockets[channel].bind(address(connection, channel))
        self.new_gonb = lambda: GoNB(self.context, connection_file, command)
        self.history: list[Message] = []  # requests that bring a new GoNB to this one's declarations and cell number
        self.waiting: deque[Job] = deque()
        self.running: Job | None = None
        self.ending = False
        self.start_gonb()

    def start_gonb(self, *afterwards: Message) -> None:
        self.gonb = self.new_gonb()
        link = f'!ln -s "$GONB_TMP_DIR" {shlex.quote(str(self.gonb.cells))}'
        self.first_execute({"code": CONNECT + link}, *self.history, *afterwards)

    def first_execute(self, *contents: Message) -> None:
        """Puts requests of the relay's own before all that wait."""
        for content in reversed(contents):
            request = self.session.msg("execute_request", {"code": "", "silent": True, "store_history": False, **content})
            self.waiting.appendleft(Job(self.session.serialize(request, ident=NOBODY), [NOBODY], request))

    def serve(self) -> None:
        """Passes messages on until Jupyter ends the kernel, or GoNB cannot start."""
        while True:
            ready = zmq.select([*self.sockets.values(), *self.gonb.sockets.values()], [], [], TICK_SECONDS)[0]
            for channel in CHANNELS:
                outer, inner = self.sockets[channel], self.gonb.sockets[channel]
                if outer in ready:
                    self.from_jupyter(channel, outer.recv_multipart())
                if inner in ready:
                    self.from_gonb(channel, inner.recv_multipart())
            if not ready and self.gonb.has_ended():
                restoring = self.running is not None and "declare" in self.running.request["content"]
                if self.ending or restoring or not self.gonb.cells.is_symlink():
                    return
                self.replace_gonb()
            elif not ready and not self.gonb.subscribed:
                self.session.send(self.gonb.sockets["shell"], "kernel_info_request", {}, ident=NOBODY)
            if self.running is not None:
                self.attend(self.running, quiet=not ready)
            if self.running is None and self.waiting and self.gonb.subscribed:
                self.running = self.waiting.popleft()
                self.running.started, self.running.spared = time.monotonic(), set(psutil.pids())
                self.gonb.sockets["shell"].send_multipart(self.running.frames)

    def from_jupyter(self, channel: str, frames: Frames) -> None:
        if channel in ("shell", "control"):
            try:
                sender, parts = self.session.feed_identities(frames)
                message = self.session.deserialize(parts)
            except (ValueError, TypeError):
                return  # it is not signed with this kernel's key
            kind = message["msg_type"]
            if kind == "interrupt_request":
                self.stop()
                self.session.send(self.sockets[channel], "interrupt_reply", {"status": "ok"}, parent=message, ident=sender)
                return
            if kind in HELP:  # the cursor has moved on from the earlier ones
                self.drop([job for job in self.waiting if job.request["msg_type"] == kind])
            if kind in HELP or kind == "execute_request":
                self.waiting.append(Job(frames, sender, message))
                return
            self.ending |= kind == "shutdown_request"
        self.gonb.sockets[channel].send_multipart(frames)

    def from_gonb(self, channel: str, frames: Frames) -> None:
        self.gonb.subscribed |= channel == "iopub"
        if channel in ("shell", "iopub"):
            message = self.session.deserialize(self.session.feed_identities(frames)[1])
            parent, job = message["parent_header"], self.running
            is_about_job = job is not None and parent.get("msg_id") == job.request["msg_id"]
            if job is not None and is_about_job and self.holds_back(job, message):
                return
            if parent.get("session") == self.session.session:
                return
        self.sockets[channel].send_multipart(frames)

    def holds_back(self, job: Job, message: Message) -> bool:
        """Notes a message about the running job. Jupyter gets those that end it from finish."""
        kind, content = message["msg_type"], message["content"]
        if kind.endswith("_reply"):
            job.reply = content
            return True
        if content.get("execution_state") == "idle":
            job.idle = True
            return True
        if kind == "error" and job.stopped:
            return True  # only the complaint that the compiler or the program was interrupted
        if kind in OUTPUTS:
            self.show_status(job, "")
            job.has_output = True
        if kind == "stream" and content["name"] == "stderr" and EXIT_STATUS.fullmatch(content["text"]):
            job.exit_status = content["text"].strip()
            return True  # an error will say it
        return False

    def stop(self) -> None:
        if self.running is not None:
            self.running.stopped = self.running.stopped or time.monotonic()
        if self.running is None or not self.running.is_cell:
            self.drop([job for job in self.waiting if job.is_cell])

    def attend(self, job: Job, quiet: bool) -> None:
        now = time.monotonic()
        if job.reply is not None and job.idle:
            self.finish(job, job.reply)
        elif job.stopped and now - job.stopped > RESTART_SECONDS:
            self.replace_gonb()
        elif job.stopped and job.is_cell and now - job.searched > TICK_SECONDS:
            self.interrupt(job, kill=now - job.stopped > KILL_SECONDS)
        elif job.request["msg_type"] in HELP and now - job.started > HELP_SECONDS:
            job.stopped = job.stopped or now
        elif job.is_cell and quiet and not job.has_output and now - job.started >= PATIENCE_SECONDS:
            self.show_status(job, f"{'Compiling' if self.gonb.is_compiling() else 'Running'}, {now - job.started:.0f} s")

    def interrupt(self, cell: Job, kill: bool) -> None:
        """Interrupts each of the cell's processes once, also one that began after the Stop."""
        cell.searched = time.monotonic()
        for process in self.gonb.offspring(gopls=False):
            if process.pid not in cell.spared:
                cell.spared.add(process.pid)
                cell.interrupted.append(process)
                with contextlib.suppress(psutil.Error):
                    process.send_signal(signal.SIGINT)
        while kill and cell.interrupted:
            with contextlib.suppress(psutil.Error):
                cell.interrupted.pop().kill()

    def replace_gonb(self) -> None:
        """Ends the running job, and starts a GoNB that has this one's declarations and files."""
        if self.running is not None:
            self.interrupt(self.running, kill=True)
            self.running.exit_status = "GoNB did not answer. A new one has taken over its declarations."
            self.finish(self.running, None)
        old = shlex.quote(str(self.gonb.cells.resolve()))
        self.gonb.close()
        self.waiting = deque(job for job in self.waiting if not job.is_own)
        self.start_gonb({"code": f'!cd {old} && rm -f gopls_socket other.go && cp -R . "$GONB_TMP_DIR" && rm -r {old}'})

    def show_status(self, cell: Job, status: str) -> None:
        if status == cell.status:
            return
        cell.status = status
        self.publish(cell, "clear_output", {"wait": status != ""})
        if status:
            self.publish(cell, "stream", {"name": "stdout", "text": status})

    def finish(self, job: Job, reply: Message | None) -> None:
        self.running = None
        if job.is_cell:
            self.finish_cell(job, reply or {"status": "ok"})
        elif not job.is_own:
            self.answer(job, reply)

    def finish_cell(self, cell: Job, reply: Message) -> None:
        self.show_status(cell, "")
        content = cell.request["content"]
        unreported = cell.exit_status != "" and reply["status"] == "ok"
        failed = bool(cell.stopped) or unreported or reply["status"] != "ok"

        declared = "" if failed else ACTIONS.sub(lambda action: "\n" * action[0].count("\n"), content["code"])
        self.history.append({"declare": declared, "store_history": content.get("store_history", True)})
        if failed:
            self.first_execute({"undo": True})

        ends_run_all = cell.stopped or failed and content.get("stop_on_error", True)
        dropped = [job for job in self.waiting if job.is_cell and ends_run_all]
        lines = ["Stopped."] if cell.stopped else []
        if unreported:
            lines.append(cell.exit_status)
        if failed and DECLARES.match(content["code"]):
            lines.append("This cell's declarations were not kept.")
        if dropped:
            lines.append("The cells after this one were not run.")
        error = {"ename": "Stopped" if cell.stopped else "Failed", "evalue": "", "traceback": lines}
        if lines:
            self.publish(cell, "error", error)
        if cell.stopped or unreported:
            reply = {"status": "error", "execution_count": sum(entry["store_history"] for entry in self.history), **error}
        self.answer(cell, reply)
        self.drop(dropped)

    def drop(self, jobs: list[Job]) -> None:
        for job in jobs:
            self.waiting.remove(job)
            self.publish(job, "status", {"execution_state": "busy"})
            self.answer(job, {"status": "aborted"} if job.is_cell else None)

    def publish(self, job: Job, kind: str, content: Message) -> None:
        self.session.send(self.sockets["iopub"], kind, content, parent=job.request)

    def answer(self, job: Job, reply: Message | None) -> None:
        """Ends a job for Jupyter. Help with no reply has found nothing."""
        if reply is None:
            cursor = job.request["content"].get("cursor_pos", 0)
            reply = {"status": "ok", "metadata": {}, "found": False, "data": {}}
            reply |= {"matches": [], "cursor_start": cursor, "cursor_end": cursor}
        kind = job.request["msg_type"].replace("_request", "_reply")
        self.session.send(self.sockets["shell"], kind, reply, parent=job.request, ident=job.sender)
        self.publish(job, "status", {"execution_state": "idle"})

    def end(self, *_: object) -> None:
        self.ending = True
        self.gonb.process.terminate()


def main() -> int:
    os.environ.setdefault("GRWNN_SOURCE", str(Path(__file__).resolve().parents[2]))
    with contextlib.suppress(PermissionError):  # Jupyter has given the relay a session already
        os.setsid()
    signal.signal(signal.SIGINT, lambda *_: None)  # a handler, because GoNB's programs would inherit SIG_IGN
    relay = Relay(Path(sys.argv[1]), sys.argv[2:])
    signal.signal(signal.SIGTERM, relay.end)
    try:
        relay.serve()
    finally:
        relay.gonb.close()
        relay.context.destroy(linger=200)
    return relay.gonb.process.returncode


if __name__ == "__main__":
    sys.exit(main())
