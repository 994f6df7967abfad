// Facts about windows: those of applications, and the shell's own parts.

import Meta from "gi://Meta";

import { toRect, toRectangle } from "./geometry.js";
import { grabbingMenu } from "./grabs.js";
import { frameOf, isTooltip, isX11, pick, windowOf } from "./picking.js";
import { previews } from "./previews.js";
import * as shell from "./shell_parts.js";
import { eventsHandled, framesPainted } from "./waits.js";
import { identify, originOf } from "./window_identity.js";

const Type = Meta.WindowType;

const KINDS = new Map([
  [Type.DESKTOP, "desktop"],
  [Type.DOCK, "panel"],
  [Type.UTILITY, "tool"],
  [Type.TOOLBAR, "tool"],
  [Type.DROPDOWN_MENU, "menu"],
  [Type.POPUP_MENU, "menu"],
  [Type.COMBO, "menu"],
  [Type.OVERRIDE_OTHER, "menu"],
  [Type.TOOLTIP, "decoration"],
  [Type.DND, "decoration"],
]);

/** @type {WeakSet<Meta.Window>} */
const appeared = new WeakSet();

const ANIMATION_LIMIT_MS = 1000;
const MOVEMENTS = ["scale-x", "scale-y", "x", "translation-x"];

/** Every window, topmost first. */
export function list() {
  const all = stack();
  const described = all.map((window) => describeWindow(window, all));
  const isPopup = (/** @type {{kind: string}} */ { kind }) => ["menu", "decoration"].includes(kind);
  // Mutter draws menus over the top bar, and every other window under it.
  return [
    ...previews(),
    ...described.filter(isPopup),
    ...shell.parts(),
    ...described.filter((window) => !isPopup(window)),
    shell.background(),
  ];
}

/** @param {number} id */
export function describe(id) {
  if (shell.isPart(id)) return shell.describe(id);
  const all = stack();
  const window = all.find((it) => it.get_id() === id);
  return window && describeWindow(window, all);
}

/** @param {number} id */
export function find(id) {
  return stack().find((window) => window.get_id() === id);
}

/**
 * The names that a window's application gives itself. GTK puts its id on main windows only.
 * @param {number} id
 */
export function claimedNames(id) {
  const window = find(id) ?? originOf(id);
  const own = window ? [window] : shell.windowsOf(id);
  const processes = own.map((it) => identify(it).processId);
  const siblings = stack().filter((it) => processes.includes(it.get_pid()));
  return [...own, ...siblings].flatMap((it) => identify(it).names);
}

/** The window that keys go to. For a menu, it is the window that opened that. */
export function foreground() {
  const part = shell.partWithKeyboard();
  if (part !== undefined) return part;
  /** @type {Meta.Window | null} */
  let window = grabbingMenu() ?? global.display.focus_window;
  while (window && KINDS.get(window.window_type) === "menu" && window.get_transient_for()) {
    window = window.get_transient_for();
  }
  return window?.get_id() ?? shell.BACKGROUND;
}

/**
 * The window that a click would go to.
 * @param {number} x
 * @param {number} y
 */
export async function at(x, y) {
  // A click on a window that is growing or sliding would land on another part of it.
  const giveUpAt = Date.now() + ANIMATION_LIMIT_MS;
  for (;;) {
    const actor = pick(x, y);
    const hit = windowOf(actor)?.get_id() ?? shell.partOf(actor);
    const mayChange = global.get_window_actors().some(isMoving) || isUnderUndrawnWindow(hit, x, y);
    if (!mayChange || Date.now() >= giveUpAt) return hit;
    await framesPainted();
  }
}

/**
 * Sends the window a ping. Mutter tells of an answer only by its absence, after some seconds.
 * @param {number} id
 */
export async function ping(id) {
  const window = find(id);
  if (!window) return null;
  if (!window.is_override_redirect()) {
    window.check_alive(global.display.get_current_time_roundtrip());
  }
  const isAlive = window.is_alive;
  await eventsHandled();
  return isAlive;
}

/** The windows of applications, topmost first. */
function stack() {
  const actors = global.get_window_actors().filter((actor) => !actor.is_destroyed());
  const windows = actors.flatMap((actor) => actor.get_meta_window() ?? []);
  return windows.filter(hasAppeared).reverse();
}

/**
 * Until Mutter first shows a window, it has neither its place nor its title bar.
 * @param {Meta.Window} window
 */
function hasAppeared(window) {
  if (appeared.has(window)) return true;
  const workspace = global.workspace_manager.get_active_workspace();
  const shouldShow = window.showing_on_its_workspace() && window.located_on_workspace(workspace);
  const isReady = window.get_frame_rect().width > 0 && (actorOf(window)?.visible || !shouldShow);
  if (isReady) appeared.add(window);
  return isReady;
}

/**
 * @param {Meta.Window} window
 * @param {Meta.Window[]} all
 */
function describeWindow(window, all) {
  const { processId, busNames, className, openedOver } = identify(window);
  const [frame, owner] = [frameOf(window), window.get_transient_for()?.get_id()];
  const hasTitleBar = hasMuttersTitleBar(window);
  const isModalDialog = (/** @type {Meta.Window} */ other) =>
    other.window_type === Type.MODAL_DIALOG && other.get_transient_for() === window;
  return {
    id: window.get_id(),
    kind: kindOf(window),
    title: window.get_title() ?? "",
    className,
    processId,
    busNames,
    frame,
    buffer: toRect(window.get_buffer_rect()),
    client: hasTitleBar ? toRect(window.frame_rect_to_client_rect(toRectangle(frame))) : frame,
    state: stateOf(window),
    owner,
    openedOver,
    isBlocked: all.some(isModalDialog),
    blocks: window.window_type === Type.MODAL_DIALOG ? owner : undefined,
    workspace: window.is_on_all_workspaces() ? undefined : window.get_workspace()?.index(),
    isElsewhere: !(
      window.is_override_redirect() ||
      window.located_on_workspace(global.workspace_manager.get_active_workspace())
    ),
    isX11: isX11(window),
    x11Id: isX11(window) ? Number.parseInt(window.get_description(), 16) : undefined,
  };
}

/**
 * A Wayland window draws its own.
 * @param {Meta.Window} window
 */
function hasMuttersTitleBar(window) {
  return isX11(window) && window.decorated;
}

/** @param {Meta.Window} window */
function kindOf(window) {
  const kind = KINDS.get(window.window_type) ?? "ordinary";
  return kind === "menu" && isTooltip(window) ? "decoration" : kind;
}

/** @param {Meta.WindowActor} actor */
function isMoving(actor) {
  return actor.mapped && MOVEMENTS.some((property) => actor.get_transition(property));
}

/**
 * Mutter shows an X11 window while XWayland has only an empty title bar for it. Until the rest has
 * come, a click goes to what is below.
 * @param {number | null} hit
 * @param {number} x
 * @param {number} y
 */
function isUnderUndrawnWindow(hit, x, y) {
  if (hit === null || (hit !== shell.BACKGROUND && shell.isPart(hit))) return false;
  const point = toRectangle({ left: x, top: y, width: 1, height: 1 });
  const isThere = (/** @type {Meta.Window} */ it) =>
    hasMuttersTitleBar(it) && actorOf(it)?.mapped && it.get_frame_rect().contains_rect(point);
  const topmost = stack().find((it) => it.get_id() === hit || isThere(it));
  return topmost !== undefined && topmost.get_id() !== hit;
}

/** @param {Meta.Window} window */
function stateOf(window) {
  if (window.minimized) return "minimized";
  const isMaximized = window.maximized_horizontally && window.maximized_vertically;
  return isMaximized || window.is_fullscreen() ? "maximized" : "normal";
}

/**
 * @param {Meta.Window} window
 * @returns {Meta.WindowActor | null}
 */
export function actorOf(window) {
  return window.get_compositor_private();
}
