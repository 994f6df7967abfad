"""The panel in Qt 5."""

import protocol
from protocol import Json, Widget, report
from PyQt5 import QtCore, QtGui, QtWidgets  # type: ignore[import-not-found]


def fill(widget: Widget, colour: list[int]) -> None:
    palette = widget.palette()
    palette.setColor(QtGui.QPalette.Window, QtGui.QColor(*colour))
    widget.setPalette(palette)
    widget.setAutoFillBackground(True)


class QtPanel(protocol.Panel):
    def __init__(self) -> None:
        super().__init__()
        self.window = QtWidgets.QWidget(windowTitle=protocol.TITLE)
        self.window.setGeometry(40, 40, *protocol.SIZE)
        self.window.setAttribute(QtCore.Qt.WA_KeyboardFocusChange)
        self.swatch = QtWidgets.QWidget(self.window)
        self.swatch.resize(protocol.STAMP_SIZE, protocol.STAMP_SIZE)
        self.window.show()

    def create(self, kind: str, parent: Widget | None) -> Widget:
        container = parent.widget() if isinstance(parent, QtWidgets.QScrollArea) else parent
        widget = {
            "button": QtWidgets.QPushButton,
            "label": QtWidgets.QLabel,
            "field": QtWidgets.QLineEdit,
            "group": QtWidgets.QWidget,
            "pane": QtWidgets.QScrollArea,
            "overlay": QtWidgets.QFrame,
            "animation": QtWidgets.QProgressBar,
        }[kind](self.window if container is None else container)
        match kind:
            case "pane":
                widget.setWidgetResizable(True)
                widget.setFrameShape(QtWidgets.QFrame.NoFrame)
                widget.setWidget(QtWidgets.QWidget(minimumHeight=protocol.PANE_CONTENT_HEIGHT))
            case "overlay":
                fill(widget, [255, 243, 196])
            case "animation":
                widget.setRange(0, 0)
        widget.show()
        return widget

    def update(self, widget: Widget, control: Json) -> None:
        widget.setGeometry(*(control["bounds"][it] for it in ("left", "top", "width", "height")))
        match control["kind"]:
            case "button" | "label" | "field":
                widget.setText(control["text"])
            case "pane":
                widget.verticalScrollBar().setValue(control["scroll"])

    def destroy(self, widget: Widget) -> None:
        widget.hide()
        widget.deleteLater()

    def finish(self, focus: Widget | None) -> None:
        (self.window if focus is None else focus).setFocus(QtCore.Qt.TabFocusReason)
        fill(self.swatch, self.stamp)

    def handle(self, event: QtCore.QEvent) -> None:
        match event.type():
            case QtCore.QEvent.MouseMove:
                self.pointer_at(event.globalPos())
            case QtCore.QEvent.MouseButtonPress:
                self.pressed(self.window.childAt(event.pos()), QtWidgets.QWidget.parentWidget)
            case QtCore.QEvent.MouseButtonDblClick:
                report("repeat", count=2)
            case QtCore.QEvent.MouseButtonRelease:
                report("release")
            case QtCore.QEvent.Wheel:
                report("wheel", distance=-event.angleDelta().y())


class Listener(QtCore.QObject):  # type: ignore[misc]
    """Brings lines of input, and the window's events, to the panel on Qt's thread."""

    line = QtCore.pyqtSignal(str)

    def eventFilter(self, _watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        panel.handle(event)
        return False


application = QtWidgets.QApplication([])
panel, listener = QtPanel(), Listener()
panel.window.windowHandle().installEventFilter(listener)
listener.line.connect(panel.accept, QtCore.Qt.QueuedConnection)
protocol.read_lines(listener.line.emit)
application.exec()
