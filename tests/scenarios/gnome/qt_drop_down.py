"""A Qt window with an editable drop-down, and a button that prints its text."""

import importlib

Widgets = importlib.import_module("PyQt5.QtWidgets")
application = Widgets.QApplication([])
window = Widgets.QWidget(windowTitle="Zoom", minimumWidth=300)
zoom, done = Widgets.QComboBox(editable=True), Widgets.QPushButton("Done")
zoom.addItems([f"{hundreds}00 %" for hundreds in range(1, 41)])
done.clicked.connect(lambda: (print(zoom.currentText()), application.quit()))
layout = Widgets.QVBoxLayout(window)
layout.addWidget(zoom)
layout.addWidget(done)
window.show()
application.exec()
