"""Two Qt windows, each with a field and a button. The first opens a dialog, which has a button too.

The dialog is "modal" or "modeless". Its button prints what the windows received, and quits. Beside
a modal one, the windows show a clock.
"""

import importlib
import sys
import time
from typing import Any

Core, Widgets = (importlib.import_module(f"PyQt5.Qt{it}") for it in ("Core", "Widgets"))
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
    if "modal" in sys.argv:
        clock, timer = Widgets.QLabel(), Core.QTimer(made)
        timer.timeout.connect(lambda: clock.setText(f"{time.time():.1f}"))
        timer.start(350)
        layout.addWidget(clock)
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
