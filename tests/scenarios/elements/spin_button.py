"""A spin button so narrow that its minus is in its middle. It takes GTK's version and direction."""

import importlib
import sys

version, direction = sys.argv[1:]
importlib.import_module("gi").require_version("Gtk", version)
GLib, Gtk = (importlib.import_module(f"gi.repository.{it}") for it in ("GLib", "Gtk"))
Gtk.Widget.set_default_direction(getattr(Gtk.TextDirection, direction))
loop, count = GLib.MainLoop(), Gtk.SpinButton.new_with_range(1, 9, 1)
count.set_value(5)
done = Gtk.Button(label="Done")
done.connect("clicked", lambda _: (print(count.get_text()), loop.quit()))
grid = Gtk.Grid(halign="center", valign="center", visible=True)
for row, widget in enumerate((done, count)):
    widget.set_properties(visible=True, halign=Gtk.Align.CENTER)
    grid.attach(widget, 0, row, 1, 1)
Gtk.Window(title="Count", child=grid, default_width=400, default_height=200).present()
loop.run()
