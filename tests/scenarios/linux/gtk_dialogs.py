"""The windows of qt_dialogs.py in GTK 3, with a modal dialog. Each also has a clock.

With "owned", the sibling is a modeless dialog of the owner.
"""

import importlib
import sys
import time
from typing import Any

importlib.import_module("gi").require_version("Gtk", "3.0")
GLib, Gtk = (importlib.import_module(f"gi.repository.{it}") for it in ("GLib", "Gtk"))
Widget = Any
received: list[str] = []


def window(title: str) -> Widget:
    made = Gtk.Window(title=title, default_width=400, default_height=400)
    field, button = Gtk.Entry(), Gtk.Button(label="Count")
    field.connect("changed", lambda _: received.append(field.get_text()))
    button.connect("clicked", lambda _: received.append(title))
    made.add(Gtk.VBox())
    made.get_child().add(field)
    made.get_child().add(button)
    clock = Gtk.Label()
    GLib.timeout_add(300, lambda: clock.set_text(f"{time.time():.1f}") or True)
    made.get_child().add(clock)
    made.show_all()
    return made


def ask(_: Widget) -> None:
    dialog = Gtk.Dialog(title="Question", transient_for=owner, modal=True)
    dialog.add_button("Done", Gtk.ResponseType.OK)
    dialog.connect("response", lambda *_: (print(*received), Gtk.main_quit()))
    dialog.show()


sibling, owner = window("Sibling"), window("Owner")
if "owned" in sys.argv:
    sibling.set_transient_for(owner)
opener = Gtk.Button(label="Ask", visible=True)
opener.connect("clicked", ask)
owner.get_child().add(opener)
Gtk.main()
