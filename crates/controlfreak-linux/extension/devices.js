// A virtual pointer and keyboard, and what is down on them.

import Clutter from "gi://Clutter";
import * as Main from "resource:///org/gnome/shell/ui/main.js";

import { clutterBackend } from "./capabilities.js";
import { firstOfPointerAfterKey, firstReleaseOfHeldKey, isOfKey, pressesKey } from "./events.js";
import { isDragAndDropUnderWay } from "./grabs.js";
import { isComposing } from "./keymap.js";
import { isX11At } from "./picking.js";
import { partWithKeyboard } from "./shell_parts.js";
import { eventsHandled, framesPainted, pause } from "./waits.js";

/** @import { InputEvent, Switch } from "./events.js" */
/** @import { InputWatch } from "./input_watch.js" */

/** XKB's keycodes are the kernel's plus this. */
const KEYCODE_OFFSET = 8;
/** Chromium takes presses with the same time, in milliseconds, for single clicks. */
const CLICK_GAP_US = 2000;
const X11_CLICK_GAP_MS = 15;
/** Where in its pixel the pointer is after a stir. The server's moves end at a quarter. */
const STIRRED = 0.3125;
/** How long an event may take to come out of Mutter's input thread and the input method. */
const DELIVERY_LIMIT_MS = 3000;
/** After this long, a key has been taken by the input method that is composing. */
const COMPOSITION_LIMIT_MS = 250;

export class Devices {
  #watch;
  #pointer;
  #keyboard;
  /** When a button last went down. */
  #lastPress = 0;
  /** How often everything was released, which ends what is being sent. */
  #clearings = 0;
  /** The wait for the latest event. */
  #delivery = Promise.resolve(true);
  /**
   * Oldest first.
   * @type {Map<string, Switch>}
   */
  #down = new Map();
  /** @type {{point: [number, number], pauseMs: number} | null} */
  #crashReturn = null;

  /** @param {InputWatch} watch */
  constructor(watch) {
    const seat = clutterBackend().get_default_seat();
    this.#watch = watch;
    this.#pointer = seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE);
    this.#keyboard = seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE);
  }

  held() {
    return [...this.#down.values()];
  }

  /**
   * Returns once the events have been passed to their application, or says why they were not.
   * After "dropped" it is as if they had not been sent.
   * @param {InputEvent[]} events Either one commit, or others.
   * @returns {Promise<"unconfirmed" | "no_text_field" | "dropped" | undefined>}
   */
  async send(events) {
    const [first] = events;
    if (!first) return undefined;
    if ("commit" in first && !Main.inputMethod.currentFocus) return "no_text_field";
    this.#watch.isSending = true;
    try {
      const [droppedBefore, downBefore] = [this.#watch.droppedPresses, this.#down.size];
      if (!(await this.#emitAll(first, events))) return "unconfirmed";
      const isDelivered = "commit" in first || (await this.#awaitDelivery());
      await eventsHandled();
      // The shell reads its own input at the next frame.
      if (partWithKeyboard() !== undefined) await framesPainted();
      const dropped = this.#watch.droppedPresses - droppedBefore;
      if (dropped === 0) return isDelivered ? undefined : "unconfirmed";
      const isWhole = dropped === events.filter(pressesKey).length;
      return isWhole && events.every(isOfKey) && this.#down.size === downBefore
        ? "dropped"
        : "unconfirmed";
    } finally {
      this.#watch.isSending = false;
    }
  }

  /**
   * Moves the pointer within its pixel, if it is on this one.
   * @param {number} x
   * @param {number} y
   */
  async stir(x, y) {
    if (!isPointerAt(x, y) || this.#watch.isWheelLatest) return;
    await this.send([{ move: [x + STIRRED, y + STIRRED] }]);
  }

  /**
   * After a move, X11's toolkits take the first turn only for the wheel's starting position. Qt
   * even asks for that position, so no other turn may come until it has. Says whether one was sent.
   * @param {number} x
   * @param {number} y
   */
  async prepareWheel(x, y) {
    if (!isPointerAt(x, y) || this.#watch.isWheelLatest || !isX11At(x, y)) return false;
    this.#turnByZero();
    await this.#awaitDelivery();
    await eventsHandled();
    return true;
  }

  /** @param {Switch[]} switches */
  async release(switches) {
    const down = switches.filter((it) => this.#down.has(JSON.stringify(it)));
    const releases = down.map((release) => ({ release }));
    await this.send(releases.filter(isOfKey));
    const ofButtons = releases.filter((event) => !isOfKey(event));
    if (ofButtons.length > 0 && isDragAndDropUnderWay()) await this.#cancelDragAndDrop();
    await this.send(ofButtons);
  }

  releaseAll() {
    this.#clearings++;
    return this.release(this.held().reverse());
  }

  /** @param {{point: [number, number], pauseMs: number} | null} to */
  setCrashReturn(to) {
    this.#crashReturn = to;
  }

  /** Letting go in the middle of a drag would drop the item there. */
  async takeDragBack() {
    if (!this.#crashReturn || this.#down.size === 0) return;
    const { point, pauseMs } = this.#crashReturn;
    await this.send([{ move: point }]);
    await pause(pauseMs);
  }

  async end() {
    await this.#delivery;
    // Mutter's input thread crashes on an event of a disposed device. Left alone, a device goes
    // with the first collection of garbage after its last event.
    if (!this.#watch.hasSeenLatest) return;
    this.#pointer.run_dispose();
    this.#keyboard.run_dispose();
  }

  /**
   * Says whether it came to their end.
   * @param {InputEvent} first
   * @param {InputEvent[]} events
   */
  async #emitAll(first, events) {
    const clearings = this.#clearings;
    const lettingGo = firstReleaseOfHeldKey(events);
    const firstTurn = events.find((event) => "wheel" in event);
    const repeats = events.filter((event) => "press" in event && !isOfKey(event)).slice(1);
    const isForX11 = "move" in first && (firstTurn || repeats[0]) && isX11At(...first.move);
    // Keys go by way of the input method, and the pointer would overtake them.
    const overtaking = Main.inputMethod.currentFocus && firstOfPointerAfterKey(events);
    const isPrepared =
      isForX11 && firstTurn && this.#watch.isWheelLatest && isPointerAt(...first.move);
    for (const event of isPrepared ? events.slice(1) : events) {
      const isRepeatForX11 = isForX11 && repeats.includes(event);
      // Mutter tells of a change of modifiers at once, even ahead of events that it keeps back.
      if (isRepeatForX11 || event === overtaking || event === lettingGo) {
        await this.#awaitDelivery();
        // XWayland stamps a press as it reads it, and so must not read two at once.
        if (isRepeatForX11) await pause(X11_CLICK_GAP_MS);
        if (clearings !== this.#clearings) return false;
        // The user may have moved the pointer meanwhile.
        if ("move" in first && !isOfKey(event)) this.#emit(first);
      }
      if (isForX11 && event === firstTurn && !isPrepared) this.#turnByZero();
      this.#emit(event);
    }
    return true;
  }

  /** Qt would copy the item even if it were dropped where it was. */
  async #cancelDragAndDrop() {
    for (const state of [Clutter.KeyState.PRESSED, Clutter.KeyState.RELEASED]) {
      this.#keyboard.notify_keyval(this.#watch.stamp(), Clutter.KEY_Escape, state);
    }
    await this.#awaitDelivery();
  }

  async #awaitDelivery() {
    const mayBeTaken = isComposing() && Boolean(Main.inputMethod.currentFocus);
    this.#delivery = this.#watch.awaitLatest(mayBeTaken ? COMPOSITION_LIMIT_MS : DELIVERY_LIMIT_MS);
    const isSeen = await this.#delivery;
    await this.#watch.awaitKeptBack();
    return isSeen || mayBeTaken;
  }

  #turnByZero() {
    const { HORIZONTAL, VERTICAL } = Clutter.ScrollFinishFlags;
    const [source, ends] = [Clutter.ScrollSource.CONTINUOUS, HORIZONTAL | VERTICAL];
    this.#pointer.notify_scroll_continuous(this.#watch.stamp(), 0, 0, source, ends);
  }

  /** @param {InputEvent} event */
  #emit(event) {
    if ("commit" in event) {
      Main.inputMethod.commit(event.commit);
    } else if ("move" in event) {
      this.#pointer.notify_absolute_motion(this.#watch.stamp(), ...event.move);
    } else if ("wheel" in event) {
      const [source, flags] = [Clutter.ScrollSource.WHEEL, Clutter.ScrollFinishFlags.NONE];
      this.#pointer.notify_scroll_continuous(this.#watch.stamp(), ...event.wheel, source, flags);
    } else if ("press" in event) {
      this.#set(event.press, true);
    } else {
      this.#set(event.release, false);
    }
  }

  /**
   * @param {Switch} it
   * @param {boolean} isDown
   */
  #set(it, isDown) {
    if (isDown) this.#down.set(JSON.stringify(it), it);
    else this.#down.delete(JSON.stringify(it));
    if ("key" in it) {
      const state = isDown ? Clutter.KeyState.PRESSED : Clutter.KeyState.RELEASED;
      this.#keyboard.notify_key(this.#watch.stamp(), it.key - KEYCODE_OFFSET, state);
    } else {
      const state = isDown ? Clutter.ButtonState.PRESSED : Clutter.ButtonState.RELEASED;
      const time = this.#watch.stamp(isDown ? this.#lastPress + CLICK_GAP_US : 0);
      if (isDown) this.#lastPress = time;
      this.#pointer.notify_button(time, it.button, state);
    }
  }
}

/**
 * @param {number} x
 * @param {number} y
 */
function isPointerAt(x, y) {
  const [left, top] = global.get_pointer();
  return left === Math.floor(x) && top === Math.floor(y);
}
