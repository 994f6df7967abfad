"""A GTK 3 window with a menu and two like popovers. It prints what is chosen first."""

import importlib

importlib.import_module("gi").require_version("Gtk", "3.0")
Gtk = importlib.import_module("gi.repository.Gtk")


def finish(printed: str) -> None:
    print(printed)
    Gtk.main_quit()


window, column = Gtk.Window(title="Popovers", default_width=600), Gtk.VBox(spacing=120)
for side in ("Left", "Right"):
    store = Gtk.ListStore(str)
    store.append(["Plain"])
    rows = Gtk.TreeView(model=store, visible=True, activate_on_single_click=True)
    rows.append_column(Gtk.TreeViewColumn("Kind", Gtk.CellRendererText(), text=0))
    rows.connect("row-activated", lambda *_, printed=side: finish(printed))
    column.add(Gtk.MenuButton(label=side, popover=Gtk.Popover(child=rows)))
menu = Gtk.Menu()
menu.add(Gtk.MenuItem(label="Item", visible=True))
column.add(Gtk.MenuButton(label="More", popup=menu))
save = Gtk.Button(label="Save")
save.connect("clicked", lambda _: finish("Save"))
column.add(save)
window.add(column)
window.show_all()
Gtk.main()
