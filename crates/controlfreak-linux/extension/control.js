// What the one server that owns the desktop has: devices, the keymap, the glow, the bar and Esc.

import { isLocked } from "./desktop.js";
import { Devices } from "./devices.js";
import { draggedImages, isDeclined } from "./drops.js";
import { EscapeKey } from "./escape_key.js";
import { pressesKey } from "./events.js";
import { InputWatch } from "./input_watch.js";
import { KeymapChanges } from "./keymap.js";
import { Overlay } from "./overlay.js";
import { foreground } from "./windows.js";

/** @import { Announce } from "./client.js" */
/** @import { InputEvent } from "./events.js" */
/** @import { Sprite } from "./overlay.js" */

/** After this long no further part is begun, so that none is sent once the server has given up. */
const SENDING_LIMIT_MS = 100;

/** @type {Control | undefined} */
let owner;

export class Control {
  glow = new Overlay(false);
  keymap = new KeymapChanges();
  devices;
  #bar = new Overlay(true);
  #watch;
  /** By the latest batch. */
  wasDropDeclined = false;
  #escape;
  /**
   * It is set once the undoing has begun.
   * @type {Promise<void> | undefined}
   */
  #ended;

  /**
   * Takes the desktop, unless another server has it.
   * @param {Announce} announce
   */
  static take(announce) {
    if (owner) return undefined;
    owner = new Control(announce);
    return owner;
  }

  /** Waits for an owner that is on its way out. */
  static async awaitUndoing() {
    if (owner) await owner.#ended;
  }

  /** @param {Announce} announce */
  constructor(announce) {
    this.#escape = new EscapeKey(() => announce("escape"));
    this.#watch = new InputWatch(announce, (event, isOurs) => this.#escape.see(event, isOurs));
    this.devices = new Devices(this.#watch);
  }

  /** @param {{sprites: Sprite[], holdMs: number}} bar */
  showBar({ sprites, holdMs }) {
    this.#escape.watch(holdMs);
    return this.#bar.show(sprites);
  }

  hideBar() {
    this.#bar.hide();
    this.#escape.stopWatching();
  }

  held() {
    const ours = this.devices.held();
    return {
      ourKeys: ours.flatMap((it) => ("key" in it ? it.key : [])),
      ourButtons: ours.flatMap((it) => ("button" in it ? it.button : [])),
      usersKeys: [...this.#watch.usersKeys],
    };
  }

  /**
   * Sends each part once the one before has been delivered, and says how many were. It stops if the
   * keyboard has left `window`, or the user's presses are no longer `presses`.
   * @param {{parts: InputEvent[][], window: number | null, presses: number | null}} batch
   */
  async send({ parts, window, presses }) {
    if (parts.flat().some(pressesKey) && this.keymap.isAidOn()) {
      return { delivered: 0, obstacle: "aid_is_on" };
    }
    const isInterrupted = () =>
      this.#ended ||
      isLocked() ||
      (presses !== null && presses !== this.#watch.presses) ||
      (window !== null && window !== foreground());
    const answerAt = Date.now() + SENDING_LIMIT_MS;
    let delivered = 0;
    const dragged = draggedImages();
    for (const events of parts) {
      const obstacle = isInterrupted() ? "interrupted" : await this.devices.send(events);
      this.wasDropDeclined = isDeclined(dragged);
      if (obstacle === "dropped") break;
      if (obstacle) return { delivered, obstacle };
      delivered++;
      if (Date.now() > answerAt) break;
    }
    return { delivered };
  }

  /** Nothing of ours may stay on the lock screen, where the user types their password. */
  async suspend() {
    this.glow.hide();
    this.hideBar();
    await this.devices.releaseAll();
    await this.keymap.restore();
  }

  end() {
    this.#ended ??= this.#undo().catch(console.error);
    return this.#ended;
  }

  async #undo() {
    try {
      await this.devices.takeDragBack();
      await this.suspend();
    } finally {
      await this.devices.end();
      owner = undefined;
      this.#escape.whenReleased(() => this.#watch.end());
    }
  }
}
