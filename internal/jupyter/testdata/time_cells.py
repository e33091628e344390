"""Runs a notebook's cells in a new kernel, and prints their times as JSON: time_cells.py NOTEBOOK PROGRAMS-FOLDER"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from typing import Any

import nbformat
from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import start_new_kernel


def run(client: BlockingKernelClient, source: str) -> dict[str, Any]:
    """Returns the seconds from the request to the cell's end, and to its first picture if it has one."""
    start = time.monotonic()
    result: dict[str, Any] = {"Source": source}

    def watch(message: dict[str, Any]) -> None:
        if "<img" in message["content"].get("data", {}).get("text/html", ""):
            result.setdefault("FirstPicture", time.monotonic() - start)

    reply = client.execute_interactive(source, output_hook=watch, timeout=540)
    if reply["content"]["status"] != "ok":
        raise RuntimeError(f"this cell failed:\n{source}")
    return {**result, "Seconds": time.monotonic() - start}


def main() -> None:
    cells = [cell.source for cell in nbformat.read(sys.argv[1], as_version=4).cells if cell.cell_type == "code"]
    manager, client = start_new_kernel(kernel_name="gonb", stderr=subprocess.DEVNULL)
    try:
        run(client, "%%")  # the kernel has started
        printing = [run(client, f"%%\nfmt.Println({i})") for i in range(3)]
        timed = []
        for source in cells:
            programs = set(os.listdir(sys.argv[2]))
            result = run(client, source)
            if set(os.listdir(sys.argv[2])) - programs and "%%\n" in source:
                # XLA had to compile, so the cell was not warm. The added line makes Go compile and link it anew.
                result = run(client, source + '\nprint("")')
            timed.append(result)
    finally:
        manager.shutdown_kernel()
    print(json.dumps({"Printing": printing, "Cells": timed}))


if __name__ == "__main__":
    main()
