"""A window as GNOME's own applications build them. Its last line says what was last done."""

import importlib
import itertools
from typing import Any

Widget = Any
importlib.import_module("gi").require_versions({"Adw": "1", "Gtk": "4.0"})
Adw, Gio, GLib, Gtk = (
    importlib.import_module(f"gi.repository.{it}") for it in ("Adw", "Gio", "GLib", "Gtk")
)
Adw.init()
STYLE = """
    .padded { padding: 14px 20px; }
    gridview { padding: 18px; }
    gridview > child { padding: 6px; }
"""
status = Gtk.Label(label="Nothing yet")


def box(*children: Widget, **properties: object) -> Widget:
    parent = Gtk.Box(**properties)
    for child in children:
        parent.append(child)
    return parent


def button(label: str) -> Widget:
    made = Gtk.Button(label=label)
    presses = itertools.count(1)
    made.connect("clicked", lambda _: status.set_label(f"Pressed {label} {next(presses)}"))
    return made


def menu_button(window: Widget) -> Widget:
    choose = Gio.SimpleAction.new("choose", GLib.VariantType("s"))
    choose.connect("activate", lambda _, item: status.set_label(f"Chose {item.get_string()}"))
    actions = Gio.SimpleActionGroup()
    actions.add_action(choose)
    window.insert_action_group("album", actions)
    menu, order = Gio.Menu(), Gio.Menu()
    for model, item in ((menu, "Reload"), (menu, "Print"), (order, "By Name"), (order, "By Date")):
        model.append(item, f"album.choose::{item}")
    menu.append_submenu("Sort", order)
    own = Gio.MenuItem()
    own.set_attribute_value("custom", GLib.Variant("s", "zoom"))
    menu.append_item(own)
    made = Gtk.MenuButton(icon_name="open-menu-symbolic", tooltip_text="Main Menu", menu_model=menu)
    made.get_popover().add_child(button("Zoom In"), "zoom")
    return made


def photos() -> Widget:
    cells = Gtk.SignalListItemFactory()
    cells.connect("setup", lambda _, cell: cell.set_child(Gtk.Label(height_request=40)))
    cells.connect("bind", lambda _, cell: cell.get_child().set_label(cell.get_item().get_string()))
    chosen = Gtk.SingleSelection(autoselect=False)
    chosen.set_model(Gtk.StringList.new([f"Photo {number}" for number in range(900)]))
    chosen.connect("selection-changed", lambda *_: status.set_label(f"At {chosen.get_selected()}."))
    grid = Gtk.GridView(model=chosen, factory=cells, min_columns=3, max_columns=3)
    return Gtk.ScrolledWindow(child=grid, height_request=200)


def settings() -> Widget:
    size = Adw.ComboRow(title="Size", model=Gtk.StringList.new([f"{it} cm" for it in range(24)]))
    size.connect("notify::selected", lambda *_: status.set_label(f"Size {size.get_selected()}."))
    copies = Adw.SpinRow.new_with_range(1, 9, 1)
    copies.set_title("Number of copies")
    locked = Adw.ActionRow(title="Watermark", sensitive=False)
    locked.add_suffix(button("Choose"))
    switches = [Adw.SwitchRow(title=f"Option {number}") for number in range(20)]
    switches[0].connect("notify::active", lambda *_: status.set_label("Switched"))
    wide = Adw.ActionRow(title="Frame")
    wide.add_suffix(box(button("Remove"), width_request=400, homogeneous=True))
    page = Adw.PreferencesPage(height_request=400)
    for rows in ([size, locked, wide], [copies], switches):
        group = Adw.PreferencesGroup()
        for row in rows:
            group.add(row)
        page.add(group)
    return page


def files() -> Widget:
    store = Gtk.ListStore(str)
    store.append(["Harbour at dawn"])
    view = Gtk.TreeView(model=store)
    view.append_column(Gtk.TreeViewColumn("Title", Gtk.CellRendererText(), text=0))
    return Gtk.ScrolledWindow(child=view)


def buttons() -> Widget:
    stack = box(*map(button, ("Upper", "Middle", "Lower")), orientation="vertical")
    for _ in range(3):
        stack = box(stack, orientation="vertical", css_classes=["padded"])
    return stack


def delete_button(window: Widget) -> Widget:
    def ask(_: Widget) -> None:
        dialog = Adw.AlertDialog(heading="Delete the album?", body="This cannot be undone.")
        for answer in ("Keep", "Erase"):
            dialog.add_response(answer, answer)
        dialog.connect("response", lambda _, answer: status.set_label(f"Answered {answer}"))
        dialog.present(window)

    made = Gtk.Button(label="Delete")
    made.connect("clicked", ask)
    return made


def covers(content: Widget) -> Widget:
    """Puts `content` under a toast and a sheet, which two buttons below it show."""
    toasts, sheet = Adw.ToastOverlay(), Adw.BottomSheet(sheet=button("Send"))
    toast = Adw.Toast(title="Exported", button_label="Revert", timeout=0)
    toast.connect("button-clicked", lambda _: status.set_label("Reverted"))
    export, share, small = Gtk.Button(label="Export"), Gtk.Button(label="Share"), button("Fit")
    export.connect("clicked", lambda _: toasts.add_toast(toast))
    share.connect("clicked", lambda _: sheet.set_open(True))
    row = Gtk.CenterBox(start_widget=export, center_widget=small, end_widget=share)
    row.set_margin_bottom(30)
    toasts.set_child(box(content, row, orientation="vertical"))
    sheet.set_content(toasts)
    return sheet


def show(application: Widget) -> None:
    window = Adw.ApplicationWindow(application=application, title="Album")
    window.set_default_size(720, 680)
    style = Gtk.CssProvider()
    style.load_from_string(STYLE)
    Gtk.StyleContext.add_provider_for_display(window.get_display(), style, 800)
    pages = Adw.ViewStack(vexpand=True)
    pages.set_vhomogeneous(False)
    pages.add(box(buttons(), photos(), orientation="vertical")).set_title("Photos")
    pages.add_titled(settings(), None, "Settings")
    pages.add_titled(files(), None, "Files")
    header = Adw.HeaderBar(title_widget=Adw.ViewSwitcher(stack=pages, policy="wide"))
    header.pack_end(menu_button(window))
    header.pack_start(Gtk.MenuButton(label="Tags", popover=Gtk.Popover(child=button("Holiday"))))
    parts = header, Gtk.Revealer(child=button("Undo")), covers(pages), delete_button(window), status
    window.set_content(box(*parts, orientation="vertical"))
    window.present()


album = Adw.Application(
    application_id="dev.controlfreak.Album", flags=Gio.ApplicationFlags.NON_UNIQUE
)
album.connect("activate", show)
album.run()
