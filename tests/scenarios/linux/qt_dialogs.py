"""Two Qt windows, each with a field and a button. The first opens a dialog, which has a button too.

The dialog is "modal" or "modeless". Its button prints what the windows received, and quits.
"""

import importlib
import sys
from typing import Any

Widgets = importlib.import_module("PyQt5.QtWidgets")
Widget = Any
application = Widgets.QApplication([])
received: list[str] = []


def window(title: str) -> Widget:
    made = Widgets.QWidget(windowTitle=title, minimumWidth=400, minimumHeight=400)
    field, button = Widgets.QLineEdit(), Widgets.QPushButton("Count")
    field.textEdited.connect(received.append)
    button.clicked.connect(lambda: received.append(title))
    button.clicked.connect(lambda: button.setText("Counted"))
    layout = Widgets.QVBoxLayout(made)
    layout.addWidget(field)
    layout.addWidget(button)
    layout.addStretch()
    made.show()
    return made


def ask() -> None:
    dialog = Widgets.QDialog(owner, windowTitle="Question", modal="modal" in sys.argv)
    done = Widgets.QPushButton("Done")
    done.clicked.connect(lambda: (print(*received), application.quit()))
    Widgets.QVBoxLayout(dialog).addWidget(done)
    dialog.show()


sibling, owner = window("Sibling"), window("Owner")
opener = Widgets.QPushButton("Ask")
opener.clicked.connect(ask)
owner.layout().addWidget(opener)
application.exec()
