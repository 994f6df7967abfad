// Whose a window is. That is kept, because its picture fades out after the window has gone.

import Gio from "gi://Gio";
import Meta from "gi://Meta";

/**
 * @typedef {object} Identity
 * @property {number} [processId]
 * @property {string[]} [busNames] Set if Mutter made the connection, and so names its own process.
 * @property {string} className
 * @property {string[]} names
 * @property {number} [openedOver]
 */

export const PROCESS_ID = new Gio.Credentials().get_unix_pid();

/** The ids of windows are below this, and those of their previews above it. */
const FIRST_PREVIEW = 2 ** 41;

/** @type {WeakMap<Meta.Window, Identity>} */
const identities = new WeakMap();
/** @type {WeakSet<Meta.Window>} */
const closed = new WeakSet();

/**
 * @param {Meta.Window} window
 * @returns {Identity}
 */
export function identify(window) {
  const known = identities.get(window);
  if (known && closed.has(window)) return known;
  const className = window.get_wm_class() ?? "";
  const ids = [window.get_gtk_application_id(), window.get_sandboxed_app_id()];
  const identity = {
    busNames: window.get_pid() === PROCESS_ID ? busNamesOf(window) : undefined,
    processId: window.get_pid() > 0 && !window.is_remote() ? window.get_pid() : undefined,
    className,
    names: [className, window.get_wm_class_instance(), ...ids].flatMap((name) => name || []),
    // An X11 menu need not name its owner.
    openedOver: known ? known.openedOver : global.display.focus_window?.get_id(),
  };
  identities.set(window, identity);
  return identity;
}

/**
 * A popup has no names of its own, and only its owner's client can make one.
 * @param {Meta.Window} window
 * @returns {string[]}
 */
function busNamesOf(window) {
  const names = [window.get_gtk_unique_bus_name(), window.get_wm_class()].flatMap((it) => it || []);
  const owner = window.get_transient_for();
  const isPopup = window.window_type === Meta.WindowType.DROPDOWN_MENU;
  return isPopup && owner ? busNamesOf(owner) : names;
}

/**
 * Call this just before the window goes.
 * @param {Meta.Window} window
 */
export function keepIdentity(window) {
  identify(window);
  closed.add(window);
}

/** @param {Meta.Window} window */
export function previewId(window) {
  return FIRST_PREVIEW + window.get_id();
}

/**
 * The window that the preview with this id shows.
 * @param {number} id
 */
export function originOf(id) {
  const windows = global.get_window_actors().flatMap((actor) => actor.get_meta_window() ?? []);
  return windows.find((window) => previewId(window) === id);
}
