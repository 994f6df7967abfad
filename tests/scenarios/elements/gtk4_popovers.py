"""A GTK 4 window with popovers side by side and within each other. It says what was last done."""

import importlib
from typing import Any

Widget = Any
importlib.import_module("gi").require_version("Gtk", "4.0")
GLib, Gtk = (importlib.import_module(f"gi.repository.{it}") for it in ("GLib", "Gtk"))
status = Gtk.Label(label="Nothing yet")


def box(*children: Widget, **properties: object) -> Widget:
    parent = Gtk.Box(spacing=6, **properties)
    for child in children:
        parent.append(child)
    return parent


def button(label: str) -> Widget:
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: status.set_label(f"Pressed {label}"))
    return made


def drop_down(*options: str) -> Widget:
    return Gtk.DropDown.new_from_strings(options)


case, where = Gtk.CheckButton.new_with_mnemonic("_Ignore case"), Gtk.ComboBoxText()
case.connect("toggled", lambda _: status.set_label("Ticked"))
where.append_text("Everywhere")
where.set_active(0)
parts = case, where, drop_down("Forward", "Backward")
popover = Gtk.Popover(child=box(*parts, orientation="vertical", width_request=300))
bar = box(Gtk.MenuButton(label="Options", popover=popover), button("Done"), halign="center")
text = Gtk.Label(label="The text beneath\n" * 4, xalign=0.45)
lists = drop_down("Metre", "Foot"), Gtk.Box(height_request=150), drop_down("Two")
column = box(bar, text, button("Below"), Gtk.Box(height_request=60), *lists, orientation="vertical")
column.append(status)
Gtk.Window(title="Search", child=column, default_width=600).present()
GLib.MainLoop().run()
