"""Asks where a click would go as soon as an X11 window is listed, sooner than a server could."""

import json
import socket
import subprocess
import sys
from typing import Any

connection = socket.socket(socket.AF_UNIX)
connection.connect(sys.argv[1])
lines = connection.makefile("rw")
Answer = Any


def call(method: str, **parameters: object) -> Answer:
    print(json.dumps({"id": 1, "method": method, "parameters": parameters}), file=lines, flush=True)
    return next(it for it in map(json.loads, lines) if "id" in it)["result"]


for number in range(10):
    title = f"Message {number}"
    program = subprocess.Popen(["xmessage", "-geometry", "400x300", "-title", title, "Hello"])
    while not (found := [it for it in call("windows") if it["title"] == title]):
        assert program.poll() is None
    frame = found[0]["frame"]
    hit = call("windowAt", x=frame["left"] + 300, y=frame["top"] + 250)
    program.kill()
    assert hit == found[0]["id"], f"a click would pass through {title}"
