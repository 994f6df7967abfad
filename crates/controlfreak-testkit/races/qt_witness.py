"""A Qt text editor that reports its keys and left clicks, and acts on none."""

import sys
from typing import Any

from PyQt5.QtCore import Qt  # type: ignore[import-not-found]
from PyQt5.QtWidgets import QApplication, QPlainTextEdit  # type: ignore[import-not-found]


def report(event: Any, what: str) -> None:  # noqa: ANN401
    print(f"witness {int(bool(event.modifiers()))} {what} .", file=sys.stderr, flush=True)


def on_key(event: Any) -> None:  # noqa: ANN401
    if event.key() not in (Qt.Key_Control, Qt.Key_Shift):
        report(event, "marker" if event.key() == Qt.Key_F9 else "key")


def on_button(event: Any) -> None:  # noqa: ANN401
    if event.button() == Qt.LeftButton:
        report(event, f"click {event.globalX()} {event.globalY()}")


application = QApplication([])
editor = QPlainTextEdit(windowTitle="Witness")
editor.keyPressEvent = on_key
editor.mousePressEvent = editor.mouseDoubleClickEvent = on_button
editor.setGeometry(100, 100, 600, 400)
editor.show()
application.exec()
