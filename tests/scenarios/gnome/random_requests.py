"""Sends the extension a seeded mix of requests, in orders that no server would keep to."""

import base64
import json
import random
import socket
import sys
import time
from collections.abc import Callable
from typing import Any

STEPS = 1000
FIRST_SHELL_PART = 2**40
ESC, TAB, ALT, A, SPACE, SUPER = 9, 23, 64, 38, 65, 133
CHORDS = [[SUPER]] * 4 + [[ESC], [TAB], [A], [ALT, TAB], [ALT, SPACE], [SUPER, A]]

chance = random.Random(1)


class Connection:
    def __init__(self) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(120)
        self.socket.connect(sys.argv[1])
        self.lines = self.socket.makefile("rb")
        self.display = self.read_until(lambda it: "displays" in it)["displays"][0]
        self.call("acquire")

    def read_until(self, is_it: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
        while True:
            message: dict[str, Any] = json.loads(self.lines.readline())
            self.lines.read(message["bytes"])
            if is_it(message):
                return message

    def write(self, request: dict[str, object]) -> None:
        self.socket.sendall(json.dumps(request).encode() + b"\n")

    def call(self, method: str, **parameters: object) -> list[dict[str, Any]]:
        self.write({"id": 1, "method": method, "parameters": parameters})
        return self.read_until(lambda it: "id" in it).get("result") or []


def batch(*events: object) -> dict[str, object]:
    return {"parts": [events], "window": None, "presses": None}


def requests(shell: Connection) -> list[tuple[str, dict[str, Any]]]:
    bounds = shell.display["bounds"]
    x, y = chance.randrange(bounds["width"]), chance.randrange(bounds["height"])
    area = {"left": x, "top": y, "width": bounds["width"] - x, "height": bounds["height"] - y}
    part = {**shell.display, "area": area, "display": bounds, "isNew": chance.random() < 0.5}
    keys = [{"key": key} for key in chance.choice(CHORDS)]
    button = {"button": chance.choice([1, 1, 3])}
    pixels = base64.b64encode(bytes(4 * 7 * 3)).decode()
    sprites = [{"place": [x, y, 200, 20], "width": 7, "height": 3, "pixels": pixels}]
    layout = {"layouts": chance.choice(["de", "ru,us"]), "variants": "", "options": "", "model": ""}
    offered: list[tuple[str, dict[str, Any]]] = [
        *[("send", batch(*({"press": it} for it in keys), *({"release": it} for it in keys)))] * 3,
        ("send", batch({"move": [x, y]}, {"press": button}, {"release": button})),
        ("send", batch({"move": [x, y]}, {"wheel": [0, 10]})),
        ("send", batch({"commit": "héllo 京"})),
        ("captureScreen", {"parts": [part]}),
        ("windowAt", {"x": x, "y": y}),
        ("showGlow", {"sprites": sprites}),
        ("showBar", {"sprites": sprites, "holdMs": 0}),
        ("setKeymap", layout),
        ("switchWorkspace", {"index": chance.randrange(2)}),
        ("watchRepaints", {"change": chance.choice([1, -1])}),
        *[(method, {}) for method in ("hideGlow", "hideBar", "restoreKeyboard", "grab")],
        *[(method, {}) for method in ("isMovingWindow", "wasDropDeclined")],
    ]
    for window in [it for it in shell.call("windows") if it["id"] < FIRST_SHELL_PART][:2]:
        placement = chance.choice(["normal", "minimized", "maximized", area])
        about = {"id": window["id"], "bounds": window["frame"], "placement": placement}
        offered += [(method, about) for method in ("activate", "captureWindow", "ping", "place")]
    return offered


shell = Connection()
for _ in range(STEPS):
    method, parameters = chance.choice(requests(shell))
    if chance.random() < 0.05:
        shell.write({"method": method, "parameters": parameters})
        shell.socket.shutdown(socket.SHUT_RDWR)
        shell = Connection()
    else:
        shell.call(method, **parameters)
    time.sleep(chance.choice([0, 0, 0.02, 0.1]))
