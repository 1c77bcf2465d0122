/**
 * Draws the pit on a canvas. It animates from the previous snapshot to the newest one, and never
 * predicts the next.
 *
 * @import {Cell, Snake, Snapshot} from "../protocol.js"
 * @import {Pose} from "./drawing.js"
 * @import {Effect} from "./effects.js"
 *
 * @typedef {object} Layers What a replay paints on the board, with a cell as the unit.
 * @property {(context: CanvasRenderingContext2D) => void} under Below the snakes and apples.
 * @property {(context: CanvasRenderingContext2D) => void} over Above them and their names.
 * @property {boolean} hidesNames
 */

import { h } from "../dom.js";
import { ANGLES, contextOf, drawApple, drawSnake, pointAt } from "./drawing.js";
import { easeOut, effectsBetween } from "./effects.js";
import { drawNameLabels } from "./name-labels.js";
import { skinOf } from "./skins.js";

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  canvas = h("canvas", { role: "img", "aria-label": "The pit" });
  element = h("div", "board", this.canvas);

  #context = contextOf(this.canvas);
  #background = h("canvas");
  #size = { width: 40, height: 30 };
  /** The width of a cell, in pixels. */
  #cellPixels = 1;
  /** @type {string[]} */
  #names = [];
  /** @type {number | null} */
  #you = null;
  /** @type {Snapshot | undefined} */
  #current;
  /**
   * The snapshot one tick before `#current`, if that was shown.
   * @type {Snapshot | undefined}
   */
  #previous;
  #shownAt = 0;
  #animationMs = 0;
  /** @type {Effect[]} */
  #effects = [];
  /** @type {Layers | undefined} */
  #layers;
  #frameRequest = 0;
  #resizeObserver = new ResizeObserver(() => this.#resize());

  constructor() {
    this.#resizeObserver.observe(this.element);
    document.fonts.load("600 1em Fredoka").then(() => this.#requestDraw(), console.warn);
  }

  /**
   * Clears the board for another game.
   * @param {{width: number, height: number}} size
   * @param {string[]} names
   * @param {number | null} you
   */
  reset(size, names = [], you = null) {
    this.#size = size;
    this.#names = names;
    this.#you = you;
    this.#current = this.#previous = undefined;
    this.#effects = [];
    this.#resize();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {number} animationMs The time until the next snapshot is expected. With 0, nothing is
   *   animated.
   */
  show(snapshot, animationMs) {
    const last = this.#current;
    this.#current = snapshot;
    this.#previous = last?.tick === snapshot.tick - 1 ? last : undefined;
    this.#shownAt = performance.now();
    this.#animationMs = animationMs;
    this.#effects = this.#effects.filter(
      ({ startsAt, durationMs }) => this.#shownAt < startsAt + durationMs,
    );
    if (!animationMs) this.#effects = [];
    else if (last && last.tick < snapshot.tick && !reducedMotion.matches) {
      this.#effects.push(...effectsBetween(last, snapshot, this.#shownAt, animationMs));
    }
    this.#requestDraw();
  }

  /** @param {Layers} layers */
  setLayers(layers) {
    this.#layers = layers;
    this.#requestDraw();
  }

  /** Stops drawing, for good. */
  close() {
    this.#resizeObserver.disconnect();
    cancelAnimationFrame(this.#frameRequest);
    // Safari limits the memory of a page's canvases, and is slow to free those that are unused.
    for (const canvas of [this.canvas, this.#background]) canvas.width = canvas.height = 1;
  }

  #resize() {
    const { width, height } = this.#size;
    const { clientWidth, clientHeight } = this.element;
    const cellCssPixels = Math.min(clientWidth / width, clientHeight / height);
    this.#cellPixels = Math.max(1, cellCssPixels * devicePixelRatio);
    for (const canvas of [this.canvas, this.#background]) {
      canvas.width = Math.round(width * this.#cellPixels);
      canvas.height = Math.round(height * this.#cellPixels);
    }
    this.canvas.style.width = `${width * cellCssPixels}px`;
    this.canvas.style.height = `${height * cellCssPixels}px`;
    this.#drawBackground();
    this.#draw();
  }

  #drawBackground() {
    const context = contextOf(this.#background);
    const toPixels = (/** @type {number} */ cells) => Math.round(cells * this.#cellPixels);
    context.fillStyle = "#11261e";
    context.fillRect(0, 0, this.#background.width, this.#background.height);
    context.fillStyle = "#142c23";
    for (let y = 0; y < this.#size.height; y++) {
      for (let x = y % 2; x < this.#size.width; x += 2) {
        context.fillRect(
          toPixels(x),
          toPixels(y),
          toPixels(x + 1) - toPixels(x),
          toPixels(y + 1) - toPixels(y),
        );
      }
    }
  }

  #requestDraw() {
    if (this.#frameRequest) return;
    this.#frameRequest = requestAnimationFrame(() => {
      this.#frameRequest = 0;
      this.#draw();
    });
  }

  #draw() {
    const context = this.#context;
    const cellPixels = this.#cellPixels;
    const snapshot = this.#current;
    const time = performance.now();
    context.resetTransform();
    context.drawImage(this.#background, 0, 0);
    if (!snapshot) return;
    const animating = this.#previous && this.#animationMs > 0;
    const progress = animating ? Math.min(1, (time - this.#shownAt) / this.#animationMs) : 1;
    const living = snapshot.snakes.filter(({ alive }) => alive);
    const poses = living.map((snake) => this.#pose(snake, progress));

    const useCells = () =>
      context.setTransform(cellPixels, 0, 0, cellPixels, cellPixels / 2, cellPixels / 2);
    const paintLayer = (/** @type {Layers["over"] | undefined} */ paint) => {
      context.save();
      useCells();
      paint?.(context);
      context.restore();
    };

    paintLayer(this.#layers?.under);
    useCells();
    const ownPose = poses.find(({ id }) => id === this.#you);
    if (ownPose) drawAimBeam(context, ownPose);
    this.#drawApples(snapshot.apples, progress);
    for (const pose of poses) drawSnake(context, pose, cellPixels >= 6);
    this.#effects = this.#effects.filter(
      ({ startsAt, durationMs }) => time < startsAt + durationMs,
    );
    for (const { startsAt, durationMs, paint } of this.#effects) {
      if (time >= startsAt) paint(context, (time - startsAt) / durationMs);
    }
    context.resetTransform();
    drawNameLabels(context, poses, {
      names: this.#layers?.hidesNames ? [] : this.#names,
      you: this.#you,
      cellPixels,
      steering: !!ownPose && snapshot.tick > 0,
    });
    paintLayer(this.#layers?.over);
    if (progress < 1 || this.#effects.length > 0) this.#requestDraw();
  }

  /**
   * A new apple grows from nothing. An eaten one shrinks late, as the head reaches it.
   * @param {Cell[]} apples
   * @param {number} progress
   */
  #drawApples(apples, progress) {
    const previous = this.#previous?.apples ?? apples;
    // Apples that are still on the board are removed from this map, which leaves the eaten ones.
    const eaten = new Map(previous.map((apple) => [String(apple), apple]));
    for (const apple of apples) {
      const isNew = !eaten.delete(String(apple));
      drawApple(this.#context, apple, isNew ? easeOut(progress) : 1);
    }
    for (const apple of eaten.values()) drawApple(this.#context, apple, 1 - progress ** 2);
  }

  /**
   * @param {Snake} snake
   * @param {number} progress
   * @returns {Pose}
   */
  #pose({ id, body, heading: direction }, progress) {
    const previous = this.#previous?.snakes[id - 1];
    const oldTail = previous?.body[previous.body.length - 1];
    const tailMoved = oldTail !== undefined && String(oldTail) !== String(body[body.length - 1]);
    const remaining = oldTail ? 1 - progress : 0;
    const turnAngle = ANGLES[direction] - ANGLES[previous?.heading ?? direction];
    const shortestTurn = Math.atan2(Math.sin(turnAngle), Math.cos(turnAngle));
    return {
      id,
      path: tailMoved ? [...body, oldTail] : body,
      from: remaining,
      to: body.length - 1 + (tailMoved ? remaining : 0),
      angle: ANGLES[direction] - shortestTurn * (1 - easeOut(progress)),
      // The tongue shows for 3 ticks in every 23, at a different time for each snake.
      tongue: ((this.#current?.tick ?? 0) + 7 * id) % 23 < 3,
    };
  }
}

/**
 * Draws a beam ahead of the player's own head, which helps them to find their snake and to aim.
 * @param {CanvasRenderingContext2D} context
 * @param {Pose} pose
 */
function drawAimBeam(context, pose) {
  const { id, from, angle } = pose;
  const { colour } = skinOf(id);
  const beam = context.createLinearGradient(0, 0, 7, 0);
  beam.addColorStop(0, `${colour}48`);
  beam.addColorStop(1, `${colour}00`);
  context.save();
  context.translate(...pointAt(pose, from));
  context.rotate(angle);
  context.fillStyle = beam;
  context.fillRect(0, -0.5, 7, 1);
  context.restore();
}
