"""A GTK text view that reports its keys and left clicks, and acts on none."""

import sys
from typing import Any

import gi  # type: ignore[import-not-found]

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk  # type: ignore[import-not-found]


def report(event: Any, what: str) -> None:  # noqa: ANN401
    modifiers = Gdk.ModifierType.CONTROL_MASK | Gdk.ModifierType.SHIFT_MASK
    print(f"witness {int(bool(event.state & modifiers))} {what} .", file=sys.stderr, flush=True)


def on_key(_view: object, event: Any) -> bool:  # noqa: ANN401
    if event.keyval not in (Gdk.KEY_Control_L, Gdk.KEY_Shift_R):
        report(event, "marker" if event.keyval == Gdk.KEY_F9 else "key")
    return True


def on_button(_view: object, event: Any) -> bool:  # noqa: ANN401
    if event.button == 1 and event.type == Gdk.EventType.BUTTON_PRESS:
        report(event, f"click {int(event.x_root)} {int(event.y_root)}")
    return True


view = Gtk.TextView()
view.connect("key-press-event", on_key)
view.connect("button-press-event", on_button)
window = Gtk.Window(title="Witness", child=view, default_width=600, default_height=400)
window.move(100, 100)
window.show_all()
Gtk.main()
