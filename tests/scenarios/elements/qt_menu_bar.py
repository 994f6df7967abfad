"""A Qt window with two menus and a button in its bar. It prints the item that is chosen."""

import importlib

Widgets = importlib.import_module("PyQt5.QtWidgets")
application = Widgets.QApplication([])
window = Widgets.QMainWindow(windowTitle="Menu bar", minimumWidth=400, minimumHeight=300)
for name in ("File", "Edit"):
    window.menuBar().addMenu(name).addAction(f"Quit from {name}")
button = Widgets.QPushButton("Corner")
window.menuBar().setCornerWidget(button)
window.menuBar().triggered.connect(lambda action: (print(action.text()), application.quit()))
window.show()
application.exec()
