// Who has taken all input.

import Clutter from "gi://Clutter";
import Meta from "gi://Meta";
import * as Main from "resource:///org/gnome/shell/ui/main.js";

import { isTooltip, isX11 } from "./picking.js";

/** X11's clients take devices within XWayland, so Mutter cannot tell for those. */
export function grab() {
  if (Main.modalCount > 0 || grabbingMenu()) return "foreground";
  // A window or an item is being dragged.
  if (global.display.is_grabbed() || global.stage.get_grab_actor()) return "compositor";
  return global.display.focus_window && isX11(global.display.focus_window) ? "unknown" : "nobody";
}

/** Whether a window is being moved or resized with no button down, and so by keys. */
export function isMovingWindow() {
  const { BUTTON1_MASK, BUTTON2_MASK, BUTTON3_MASK } = Clutter.ModifierType;
  const buttons = global.get_pointer()[2] & (BUTTON1_MASK | BUTTON2_MASK | BUTTON3_MASK);
  return global.display.is_grabbed() && buttons === 0;
}

/**
 * Whether an application has taken all input, for a menu or a drag. Mutter then keeps each event
 * back until the next frame.
 */
export function isGrabbedByApplication() {
  const isShells = Main.modalCount > 0 || global.display.is_grabbed();
  return !isShells && global.stage.get_grab_actor() !== null;
}

/** Whether an item is being dragged. Mutter takes the pointer for that of an X11 client too. */
export function isDragAndDropUnderWay() {
  return isGrabbedByApplication() && !grabbingMenu();
}

/**
 * The Wayland menu that gets every key and the next click, whichever window has the focus.
 * Mutter does not say which popup has asked for that, but the newest one gets it.
 */
export function grabbingMenu() {
  if (!isGrabbedByApplication()) return undefined;
  return global.display
    .list_all_windows()
    .filter((it) => it.window_type === Meta.WindowType.DROPDOWN_MENU && !isX11(it))
    .sort((one, other) => one.get_stable_sequence() - other.get_stable_sequence())
    .findLast((it) => !isTooltip(it));
}
