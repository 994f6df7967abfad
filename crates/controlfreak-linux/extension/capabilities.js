// The calls that differ between versions of GNOME, or that a later one may drop.

import Clutter from "gi://Clutter";
import Meta from "gi://Meta";
import Mtk from "gi://Mtk";
import Shell from "gi://Shell";
import St from "gi://St";
import * as KeyboardManager from "resource:///org/gnome/shell/misc/keyboardManager.js";
import * as Main from "resource:///org/gnome/shell/ui/main.js";
import { PopupMenu } from "resource:///org/gnome/shell/ui/popupMenu.js";

/** @type {Record<string, () => unknown>} */
const NEEDED = {
  "virtual input devices": () => Clutter.Seat.prototype.create_virtual_device,
  "a view of input events": () =>
    typeof Meta.IdleMonitor.prototype.add_user_active_watch === "function" &&
    typeof Clutter.get_current_event === "function" &&
    Clutter.Event.prototype.get_time_us,
  "keyboard grabs": () =>
    typeof Meta.Display.prototype.grab_accelerator === "function" && Main.wm.allowKeybinding,
  "screen captures": () =>
    [3, 4].includes(Clutter.Stage.prototype.paint_to_content.length) &&
    typeof Shell.Screenshot.composite_to_stream === "function" &&
    Mtk.Region.prototype.contains_rectangle,
  "window captures": () => Meta.WindowActor.prototype.paint_to_content,
  "dragged items' images": () => global.compositor.get_feedback_group,
  images: () => [5, 6].includes(St.ImageContent.prototype.set_bytes.length),
  "a lock state": () => typeof Main.sessionMode.isLocked === "boolean",
  // The shell tells these two only in private fields.
  "a known keyboard layout": () => shellsKeymap() !== undefined,
  "known menus": () => Main.uiGroup.get_children().some(menuOf),
};

/** What this shell lacks. */
export function missingCapabilities() {
  const isThere = (/** @type {() => unknown} */ look) => {
    try {
      return Boolean(look());
    } catch {
      return false;
    }
  };
  return Object.entries(NEEDED).flatMap(([name, look]) => (isThere(look) ? [] : [name]));
}

/**
 * An object whose methods differ between versions, so that one version's types do not describe it.
 * @param {object} object
 * @returns {any}
 */
export function ofAnyVersion(object) {
  return object;
}

export function keyboardManager() {
  return ofAnyVersion(KeyboardManager.getKeyboardManager());
}

/** What the shell has made the keymap from. It is `null` until the shell sets one. */
export function shellsKeymap() {
  return keyboardManager()._currentKeymap;
}

/**
 * The menu that `actor` shows, if it shows one.
 * @param {Clutter.Actor} actor
 * @returns {object | undefined}
 */
export function menuOf(actor) {
  const delegate = ofAnyVersion(actor)._delegate;
  return delegate instanceof PopupMenu ? delegate : undefined;
}

export function clutterBackend() {
  // GNOME 47 gave the stage a context.
  return global.stage.context?.get_backend() ?? Clutter.get_default_backend();
}

/**
 * Keeps a full-screen window from going straight to the display, past the stage. Calls add up.
 * @param {boolean} isForced
 */
export function forceCompositing(isForced) {
  const name = isForced ? "disable_unredirect" : "enable_unredirect";
  // GNOME 48 moved these to the compositor.
  if (global.compositor?.[name]) global.compositor[name]();
  else ofAnyVersion(Meta)[`${name}_for_display`](global.display);
}
