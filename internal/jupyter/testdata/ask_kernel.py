"""Sends a new kernel the requests that standard input lists as JSON, one after another, and prints its answers."""

from __future__ import annotations

import json
import subprocess
import sys
import threading
import time
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager, start_new_kernel

TIMEOUT = 300


def execute(manager: KernelManager, client: BlockingKernelClient, request: dict[str, Any]) -> dict[str, Any]:
    """Runs a cell. Stop is pressed StopAfter seconds after the request, or when the cell has printed StopAt."""
    texts: list[str] = []

    def watch(message: dict[str, Any]) -> None:
        if message["msg_type"] in ("stream", "display_data", "error"):
            texts.append(json.dumps(message["content"], ensure_ascii=False))
            if request["StopAt"] and request["StopAt"] in texts[-1]:
                manager.interrupt_kernel()

    stop = threading.Timer(request["StopAfter"], manager.interrupt_kernel)
    if request["StopAfter"]:
        stop.start()
    reply = client.execute_interactive(request["Code"], output_hook=watch, timeout=TIMEOUT)
    stop.cancel()
    return {"Status": reply["content"]["status"], "Text": "\n".join(texts)}


def ask(manager: KernelManager, client: BlockingKernelClient, request: dict[str, Any]) -> dict[str, Any]:
    time.sleep(request["Pause"])
    start = time.monotonic()
    if request["Kind"] == "execute":
        answer = execute(manager, client, request)
    else:
        content = getattr(client, request["Kind"])(request["Code"], request["Cursor"], reply=True, timeout=TIMEOUT)["content"]
        answer = {"Status": content["status"], "Text": json.dumps(content, ensure_ascii=False)}
    return {**answer, "Seconds": time.monotonic() - start}


def main() -> None:
    manager, client = start_new_kernel(kernel_name="gonb", stderr=subprocess.DEVNULL)
    try:
        print(json.dumps([ask(manager, client, request) for request in json.load(sys.stdin)]))
    finally:
        manager.shutdown_kernel()


if __name__ == "__main__":
    main()
