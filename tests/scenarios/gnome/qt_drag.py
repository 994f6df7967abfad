"""A Qt window that starts a drag, and says in its title that the drag is over it.

It takes drops, unless it is told to "decline".
"""

import importlib
import sys
from typing import Any

Core, Gui, Widgets = (importlib.import_module(f"PyQt5.Qt{it}") for it in ("Core", "Gui", "Widgets"))
Event = Any


def drag(*_: object) -> None:
    item, data = Gui.QDrag(window), Core.QMimeData()
    data.setText("item")
    item.setMimeData(data)
    item.exec(Core.Qt.CopyAction)
    print("ended")
    application.quit()


def enter(_: object, event: Event) -> None:
    event.acceptProposedAction()
    window.setWindowTitle("Drag over it")


application = Widgets.QApplication([])
handlers = {"mouseMoveEvent": drag, "dragEnterEvent": enter, "dropEvent": lambda *_: print("drop")}
window = type("Window", (Widgets.QLabel,), handlers)(windowTitle="Drag", margin=200)
window.setAcceptDrops("decline" not in sys.argv)
window.show()
application.exec()
