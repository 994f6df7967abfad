// One connected server: its requests, and what it is told.

import GLib from "gi://GLib";

import * as arrange from "./arrange.js";
import { missingCapabilities } from "./capabilities.js";
import { Capture } from "./capture.js";
import { Channel } from "./channel.js";
import { Control } from "./control.js";
import * as desktop from "./desktop.js";
import { Drawing } from "./drawing.js";
import { grab, isMovingWindow } from "./grabs.js";
import { keyboardFacts } from "./keymap.js";
import { Refusal } from "./refusal.js";
import { Subscriptions } from "./subscriptions.js";
import { framesPainted } from "./waits.js";
import { WindowEvents } from "./window_events.js";
import { PROCESS_ID } from "./window_identity.js";
import * as windows from "./windows.js";

/** @import Gio from "gi://Gio" */
/** @typedef {(event: string, facts?: object) => void} Announce */
/** @typedef {Record<string, (parameters: any, payload: Uint8Array[]) => unknown>} Methods */

export class Client {
  #channel;
  #version;
  #subscriptions = new Subscriptions();
  /** @type {Announce} */
  #announce = (event, facts) => this.#channel.send({ event, ...facts });
  #capture = new Capture(this.#announce);
  #drawing = new Drawing();
  /** @type {WindowEvents | undefined} */
  #windowEvents;
  /** @type {Control | undefined} */
  #control;

  /**
   * These tell nothing of the desktop and only undo, so they work while it is locked.
   * @type {Methods}
   */
  #whileLocked = {
    catchUp: () => {},
    acquire: async () => {
      await Control.awaitUndoing();
      if (this.#channel.isClosed) return false;
      this.#control ??= Control.take(this.#announce);
      return this.#control !== undefined;
    },
    giveUp: () => this.#giveUp(),
    held: () => ({
      mask: desktop.isLocked() ? 0 : global.get_pointer()[2],
      ...this.#control?.held(),
    }),
    release: ({ switches }) => this.#control?.devices.release(switches),
    restoreKeymap: () => this.#control?.keymap.restoreKeymap(),
    restoreKeyboard: () => this.#control?.keymap.restore(),
    hideBar: () => this.#control?.hideBar(),
    hideGlow: () => this.#control?.glow.hide(),
    setCrashReturn: ({ to }) => this.#control?.devices.setCrashReturn(to),
    watchRepaints: ({ change }) => this.#capture.repaints.countWatches(change),
  };

  /** @type {Methods} */
  #whileUnlocked = {
    windows: () => windows.list(),
    window: ({ id }) => windows.describe(id),
    claimedNames: ({ id }) => windows.claimedNames(id),
    foreground: () => windows.foreground(),
    windowAt: ({ x, y }) => windows.at(x, y),
    ping: ({ id }) => windows.ping(id),
    framesPainted: () => framesPainted(),
    workspaces: () => desktop.workspaces(),
    pointer: () => desktop.pointer(),
    grab: () => grab(),
    isMovingWindow: () => isMovingWindow(),
    idleTime: () => global.backend.get_core_idle_monitor().get_idletime(),
    doubleClick: () => desktop.doubleClick(),
    keyboard: () => keyboardFacts(),
    captureScreen: ({ parts }, payload) => this.#capture.screen(parts, payload),
    captureWindow: ({ id, bounds }, payload) => {
      this.#drawing.keep(id);
      return this.#capture.window(id, bounds, payload);
    },
    keepDrawing: ({ id }) => this.#drawing.keep(id),

    showBar: (bar) => this.#owned().showBar(bar),
    showGlow: ({ sprites }) => this.#owned().glow.show(sprites),
    send: (batch) => this.#owned().send(batch),
    wasDropDeclined: () => this.#owned().wasDropDeclined,
    stir: ({ x, y }) => this.#owned().devices.stir(x, y),
    prepareWheel: ({ x, y }) => this.#owned().devices.prepareWheel(x, y),
    setKeymap: (names) => this.#owned().keymap.set(names),
    suspendInputMethod: () => this.#owned().keymap.suspendInputMethod(),
    activate: ({ id }) => this.#owned() && arrange.activate(id),
    place: ({ id, placement }) => this.#owned() && arrange.place(id, placement),
    switchWorkspace: ({ index }) => this.#owned() && arrange.switchWorkspace(index),
  };

  /**
   * @param {Gio.SocketConnection} connection
   * @param {number} version
   */
  constructor(connection, version) {
    this.#channel = new Channel(connection);
    this.#version = version;
  }

  /** Answers requests until the connection closes, and then undoes all that they did. */
  async serve() {
    try {
      if (!(await this.#greet())) return;
      for (let it = await this.#channel.receive(); it; it = await this.#channel.receive()) {
        this.#answer(it);
      }
    } catch (error) {
      // A server that is killed breaks the connection.
      if (!(error instanceof GLib.Error)) console.error(error);
    } finally {
      this.close();
    }
  }

  close() {
    this.#channel.close();
    this.#subscriptions.end();
    this.#windowEvents?.end();
    this.#capture.repaints.stop();
    this.#drawing.end();
    this.#giveUp();
  }

  async #greet() {
    const missing = missingCapabilities();
    const greeting = {
      event: "greeting",
      version: this.#version,
      processId: PROCESS_ID,
      x11Display: GLib.getenv("DISPLAY"),
      missing,
    };
    if (missing.length > 0) {
      this.#channel.send(greeting);
      await this.#channel.receive();
      return false;
    }
    await desktop.follow(this.#subscriptions, this.#announce, () => this.#control?.suspend());
    this.#windowEvents = new WindowEvents(this.#announce);
    this.#channel.send(greeting);
    return true;
  }

  /** @param {{id?: number, method: string, parameters: unknown}} request */
  async #answer({ id, method, parameters }) {
    /** @type {Uint8Array[]} */
    const payload = [];
    try {
      const result = (await this.#perform(method, parameters, payload)) ?? null;
      if (id !== undefined) this.#channel.send({ id, result }, payload);
    } catch (error) {
      const { reason, detail } =
        error instanceof Refusal ? error : { reason: "failed", detail: String(error) };
      if (id !== undefined) this.#channel.send({ id, error: { reason, detail } });
    }
  }

  /**
   * @param {string} method
   * @param {unknown} parameters
   * @param {Uint8Array[]} payload
   */
  #perform(method, parameters, payload) {
    const needsUnlocked = !Object.hasOwn(this.#whileLocked, method);
    const methods = needsUnlocked ? this.#whileUnlocked : this.#whileLocked;
    if (!Object.hasOwn(methods, method)) throw new Refusal("unsupported", method);
    if (needsUnlocked) desktop.checkUnlocked();
    return methods[method]?.(parameters, payload);
  }

  #owned() {
    if (!this.#control) throw new Refusal("not_owner");
    return this.#control;
  }

  #giveUp() {
    const control = this.#control;
    this.#control = undefined;
    return control?.end();
  }
}
