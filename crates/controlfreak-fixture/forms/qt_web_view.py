"""Shows the page at the given address in QtWebEngine, which can reach no other host."""

import importlib
import os
import sys

import reference

os.environ["QT_QUICK_BACKEND"] = "software"
os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = (
    "--no-sandbox --disable-gpu --disable-background-networking --no-proxy-server "
    '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"'
)
QtWidgets, QtWebEngineWidgets = (
    importlib.import_module(f"PySide6.{it}") for it in ("QtWidgets", "QtWebEngineWidgets")
)

application = QtWidgets.QApplication([])
view = QtWebEngineWidgets.QWebEngineView(windowTitle=reference.TITLE)
# Under Wine, Chromium draws no text in its default fonts.
settings = view.settings()
for family in settings.FontFamily:
    settings.setFontFamily(family, "Liberation Sans")
view.load(sys.argv[1])
view.setGeometry(40, 40, 1000, 600)
view.show()
application.exec()
