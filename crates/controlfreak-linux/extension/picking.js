// What Mutter's hit test tells of windows.

import Clutter from "gi://Clutter";
import Meta from "gi://Meta";
import St from "gi://St";
import * as Main from "resource:///org/gnome/shell/ui/main.js";

import { longest, toRect, toRectangle } from "./geometry.js";

/** @import { Rect } from "./geometry.js" */

/** A margin that takes no clicks and is this wide is no shadow. */
const SHADOW_LIMIT = 32;

/**
 * Each is measured once for a size, so that a submenu that opens over it does not change it.
 * @type {WeakMap<Meta.Window, {width: number, height: number, inner: Rect}>}
 */
const measuredMenus = new WeakMap();

/**
 * @param {number} x
 * @param {number} y
 */
export function pick(x, y) {
  return global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
}

/**
 * The window whose surface `actor` is. The shell puts its "not responding" dialog there too.
 * @param {Clutter.Actor | null} actor
 */
export function windowOf(actor) {
  for (let it = actor; it && !(it instanceof St.Widget); it = it.get_parent()) {
    if (it instanceof Meta.WindowActor) return it.get_meta_window();
  }
  return null;
}

/**
 * @param {number} x
 * @param {number} y
 */
export function isX11At(x, y) {
  const window = windowOf(pick(x, y));
  return window !== null && isX11(window);
}

/** @param {Meta.Window} window */
export function isX11(window) {
  return window.get_client_type() === Meta.WindowClientType.X11;
}

/**
 * Wayland has one type for menus and tooltips, but clicks pass through most tooltips.
 * @param {Meta.Window} popup
 */
export function isTooltip(popup) {
  /** @type {Meta.WindowActor | null} */
  const actor = popup.get_compositor_private();
  return Boolean(actor?.mapped) && (isClickedThrough(popup) || isGtkTooltip(popup));
}

/**
 * Those of later GTK 4 take clicks. Unlike its menus and popovers, they have no shadow and no grab.
 * @param {Meta.Window} popup
 */
function isGtkTooltip(popup) {
  return (
    !isX11(popup) &&
    !global.stage.get_grab_actor() &&
    Boolean(popup.get_transient_for()?.get_gtk_application_id()) &&
    popup.get_buffer_rect().equal(popup.get_frame_rect())
  );
}

/** @param {Meta.Window} window */
function isClickedThrough(window) {
  return reachesBelow(window, ...middleOf(window));
}

/**
 * The middle of what its display shows of a window. A long menu may be mostly beyond the edge.
 * @param {Meta.Window} window
 * @returns {[number, number]}
 */
function middleOf(window) {
  const frame = window.get_frame_rect();
  const display = Main.layoutManager.monitors[window.get_monitor()];
  const [isShown, shown] = frame.intersect(display ? toRectangle(toRect(display)) : frame);
  const { x, y, width, height } = isShown ? shown : frame;
  return [x + width / 2, y + height / 2];
}

/**
 * A window without its shadow. Mutter does not know that of an X11 menu, but clicks pass through it.
 * @param {Meta.Window} window
 * @returns {Rect}
 */
export function frameOf(window) {
  const frame = toRect(window.get_frame_rect());
  if (!window.is_override_redirect()) return frame;
  const { width, height } = frame;
  let known = measuredMenus.get(window);
  if (known?.width !== width || known.height !== height) {
    if (isClickedThrough(window)) return frame;
    known = { width, height, inner: measureMenu(window, frame) };
    measuredMenus.set(window, known);
  }
  return { ...known.inner, left: frame.left + known.inner.left, top: frame.top + known.inner.top };
}

/**
 * The part of `frame` that takes clicks, measured from its corner.
 * @param {Meta.Window} window
 * @param {Rect} frame
 * @returns {Rect}
 */
function measureMenu(window, frame) {
  const [x, y] = middleOf(window);
  /** @type {(length: number, point: (depth: number) => [number, number]) => number} */
  const shadow = (length, point) => {
    const limit = Math.min(SHADOW_LIMIT, Math.floor(length / 2));
    const isClear = (/** @type {number} */ depth) => reachesBelow(window, ...point(depth - 0.5));
    return isClear(limit) ? 0 : longest(limit, isClear);
  };
  const left = shadow(frame.width, (depth) => [frame.left + depth, y]);
  const right = shadow(frame.width, (depth) => [frame.left + frame.width - depth, y]);
  const top = shadow(frame.height, (depth) => [x, frame.top + depth]);
  const bottom = shadow(frame.height, (depth) => [x, frame.top + frame.height - depth]);
  return { left, top, width: frame.width - left - right, height: frame.height - top - bottom };
}

/**
 * @param {Meta.Window} window
 * @param {number} x
 * @param {number} y
 */
function reachesBelow(window, x, y) {
  const hit = windowOf(pick(x, y));
  if (hit === window) return false;
  const bottomUp = global.get_window_actors().map((actor) => actor.get_meta_window());
  return !hit || bottomUp.indexOf(hit) < bottomUp.indexOf(window);
}
