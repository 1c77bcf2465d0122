/**
 * The canvas. It glides from one snapshot to the next and never guesses at a third.
 *
 * @import {Cell, Snake, Snapshot} from "../protocol.js"
 * @import {Effect} from "./effects.js"
 * @import {Pose} from "./figures.js"
 */

import { h } from "../dom.js";
import { easeOut, effectsBetween } from "./effects.js";
import { ANGLES, drawApple, drawSnake, penOf, pointAt } from "./figures.js";
import { drawLabels } from "./labels.js";
import { skinOf } from "./skins.js";

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  canvas = h("canvas", { role: "img", "aria-label": "The pit" });
  element = h("div", "board", this.canvas);

  #pen = penOf(this.canvas);
  #floor = h("canvas");
  #size = { width: 40, height: 30 };
  /** Pixels in a cell. */
  #cell = 1;
  /** @type {string[]} */
  #names = [];
  /** @type {number | null} */
  #you = null;
  /** @type {Snapshot | undefined} */
  #now;
  /** The snapshot one tick before `#now`, if that was shown. @type {Snapshot | undefined} */
  #before;
  #shownAt = 0;
  #glide = 0;
  /** @type {Effect[]} */
  #effects = [];
  #frame = 0;

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.element);
    document.fonts.load("600 1em Fredoka").then(() => this.#wake(), console.warn);
  }

  /**
   * Clears the board for another game.
   * @param {{width: number, height: number}} size
   * @param {string[]} names
   * @param {number | null} you
   */
  reset(size, names = [], you = null) {
    [this.#size, this.#names, this.#you] = [size, names, you];
    this.#now = this.#before = undefined;
    this.#effects = [];
    this.#fit();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {number} glide Milliseconds until the next one is expected. 0 is a jump.
   */
  show(snapshot, glide) {
    const last = this.#now;
    this.#now = snapshot;
    this.#before = last?.tick === snapshot.tick - 1 ? last : undefined;
    this.#shownAt = performance.now();
    this.#glide = glide;
    this.#effects = this.#effects.filter(({ born, lasts }) => this.#shownAt < born + lasts);
    if (!glide) this.#effects = [];
    else if (last && last.tick < snapshot.tick && !calm.matches) {
      this.#effects.push(...effectsBetween(last, snapshot, this.#shownAt, glide));
    }
    this.#wake();
  }

  #fit() {
    const { width, height } = this.#size;
    const { clientWidth, clientHeight } = this.element;
    const room = Math.min(clientWidth / width, clientHeight / height);
    this.#cell = Math.max(1, room * devicePixelRatio);
    for (const canvas of [this.canvas, this.#floor]) {
      canvas.width = Math.round(width * this.#cell);
      canvas.height = Math.round(height * this.#cell);
    }
    this.canvas.style.width = `${width * room}px`;
    this.canvas.style.height = `${height * room}px`;
    this.#paintFloor();
    this.#draw();
  }

  #paintFloor() {
    const pen = penOf(this.#floor);
    const edge = (/** @type {number} */ cells) => Math.round(cells * this.#cell);
    pen.fillStyle = "#11261e";
    pen.fillRect(0, 0, this.#floor.width, this.#floor.height);
    pen.fillStyle = "#142c23";
    for (let y = 0; y < this.#size.height; y++) {
      for (let x = y % 2; x < this.#size.width; x += 2) {
        pen.fillRect(edge(x), edge(y), edge(x + 1) - edge(x), edge(y + 1) - edge(y));
      }
    }
  }

  #wake() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  }

  #draw() {
    const [pen, cell, snapshot, time] = [this.#pen, this.#cell, this.#now, performance.now()];
    pen.resetTransform();
    pen.drawImage(this.#floor, 0, 0);
    if (!snapshot) return;
    const gliding = this.#before && this.#glide > 0;
    const progress = gliding ? Math.min(1, (time - this.#shownAt) / this.#glide) : 1;
    const living = snapshot.snakes.filter(({ alive }) => alive);
    const poses = living.map((snake) => this.#pose(snake, progress));

    pen.setTransform(cell, 0, 0, cell, cell / 2, cell / 2);
    const mine = poses.find(({ id }) => id === this.#you);
    if (mine) drawLane(pen, mine);
    this.#drawApples(snapshot.apples, progress);
    for (const pose of poses) drawSnake(pen, pose, cell >= 6);
    this.#effects = this.#effects.filter(({ born, lasts }) => time < born + lasts);
    for (const { born, lasts, paint } of this.#effects) {
      if (time >= born) paint(pen, (time - born) / lasts);
    }
    pen.resetTransform();
    drawLabels(pen, poses, {
      names: this.#names,
      you: this.#you,
      cell,
      steering: !!mine && snapshot.tick > 0,
    });
    if (progress < 1 || this.#effects.length > 0) this.#wake();
  }

  /**
   * A new apple grows in, and an eaten one stays until the head is upon it.
   * @param {Cell[]} apples
   * @param {number} progress
   */
  #drawApples(apples, progress) {
    const gone = new Map((this.#before?.apples ?? apples).map((apple) => [String(apple), apple]));
    for (const apple of apples) {
      drawApple(this.#pen, apple, gone.delete(String(apple)) ? 1 : easeOut(progress));
    }
    for (const apple of gone.values()) drawApple(this.#pen, apple, 1 - progress ** 2);
  }

  /**
   * @param {Snake} snake
   * @param {number} progress
   * @returns {Pose}
   */
  #pose({ id, body, heading }, progress) {
    const was = this.#before?.snakes[id - 1];
    const oldTail = was?.body.at(-1);
    const slid = oldTail !== undefined && String(oldTail) !== String(body.at(-1));
    const behind = oldTail ? 1 - progress : 0;
    const swing = ANGLES[heading] - ANGLES[was?.heading ?? heading];
    const shortest = Math.atan2(Math.sin(swing), Math.cos(swing));
    return {
      id,
      path: slid ? [...body, oldTail] : body,
      from: behind,
      to: body.length - 1 + (slid ? behind : 0),
      angle: ANGLES[heading] - shortest * (1 - easeOut(progress)),
      tongue: ((this.#now?.tick ?? 0) + 7 * id) % 23 < 3,
    };
  }
}

/**
 * A beam ahead of the player's own head, to find it by and to aim with.
 * @param {CanvasRenderingContext2D} pen
 * @param {Pose} pose
 */
function drawLane(pen, pose) {
  const { id, from, angle } = pose;
  const { colour } = skinOf(id);
  const beam = pen.createLinearGradient(0, 0, 7, 0);
  beam.addColorStop(0, `${colour}48`);
  beam.addColorStop(1, `${colour}00`);
  pen.save();
  pen.translate(...pointAt(pose, from));
  pen.rotate(angle);
  pen.fillStyle = beam;
  pen.fillRect(0, -0.5, 7, 1);
  pen.restore();
}
