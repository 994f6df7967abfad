"""What the panels for GTK and Qt share. `src/panel.rs` describes the protocol."""

import json
import os
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Widget = Any

TITLE = "Test panel"
SIZE = (620, 420)
STAMP_SIZE = 8
PANE_CONTENT_HEIGHT = 2000


def report(event: str, **fields: object) -> None:
    print(json.dumps({"event": event, **fields}), flush=True)


def read_lines(deliver: Callable[[str], object]) -> None:
    """Hands over each line of input from another thread, and exits after the last."""

    def read() -> None:
        for line in sys.stdin:
            deliver(line)
        os._exit(0)

    threading.Thread(target=read, daemon=True).start()


class Panel(ABC):
    """Keeps a toolkit's widgets in step with the scenes."""

    def __init__(self) -> None:
        self.widgets: dict[str, Widget] = {}
        self.controls: dict[str, Json] = {}
        self.stamp: list[int] = [0, 0, 0]
        self.held_back: Json | None = None
        self.pointer: object = None

    @abstractmethod
    def create(self, kind: str, parent: Widget | None) -> Widget: ...

    @abstractmethod
    def update(self, widget: Widget, control: Json) -> None: ...

    @abstractmethod
    def destroy(self, widget: Widget) -> None: ...

    @abstractmethod
    def finish(self, focus: Widget | None) -> None:
        """Sets the focus and paints the stamp."""

    def accept(self, line: str) -> None:
        scene = json.loads(line)
        self.held_back = scene if scene["on_hover"] else None
        if not self.held_back:
            self.show(scene)
        report("accepted")

    def pointer_at(self, position: object) -> None:
        if self.held_back and position != self.pointer:
            self.show(self.held_back)
            self.held_back = None
        self.pointer = position

    def pressed(self, widget: Widget | None, parent_of: Callable[[Widget], Widget]) -> None:
        ids = {known: name for name, known in self.widgets.items()}
        while widget is not None and widget not in ids:
            widget = parent_of(widget)
        report("press", id=ids.get(widget), stamp=self.stamp)

    def show(self, scene: Json) -> None:
        controls = {control["id"]: control for control in scene["controls"]}
        for name in reversed([name for name in self.widgets if name not in controls]):
            self.destroy(self.widgets.pop(name))
        for name, control in controls.items():
            if name not in self.widgets:
                parent = self.widgets.get(control["parent"])
                self.widgets[name] = self.create(control["kind"], parent)
            if control != self.controls.get(name):
                self.update(self.widgets[name], control)
        self.controls, self.stamp = controls, scene["stamp"]
        self.finish(self.widgets.get(scene["focus"]))
