// The front end: it sends events to a bridge, one batch at a time, and shows the updates that come back.
import { Painter } from "./painter.js";
import { element, showSections } from "./controls.js";
import { forwardFiles, forwardKeys, forwardPointer } from "./events.js";

/** @typedef {(events: any[][]) => Promise<[any, ArrayBuffer]>} Exchange */

// Milliseconds without an event that count as a pause.
const PAUSE = 120;
/** @type {Record<string, string>} */
const CURSORS = {
  arrow: "default",
  cross: "crosshair",
  "open hand": "grab",
  "closed hand": "grabbing",
  finger: "pointer",
  move: "move",
  forbidden: "not-allowed",
};

/** @param {string} weight @param {BufferSource} data */
export async function addFont(weight, data) {
  document.fonts.add(await new FontFace("linviz DejaVu Sans", data, { weight }).load());
}

export class Front {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    const area = (/** @type {string} */ className) => element("div", { className });
    const canvas = element("canvas");
    /** @type {Record<string, HTMLElement>} */
    this.areas = Object.fromEntries(["header", "controls", "exercise", "transport"].map((name) => [name, area(name)]));
    this.plots = area("plots");
    this.figure = element("div", { className: "figure", tabIndex: 0, role: "application" }, canvas, this.plots);
    this.figure.ariaLabel = "Figure. Space plays, and the arrow keys step.";
    this.status = element("p", { className: "status" });
    this.spoken = element("p", { className: "spoken", role: "status" });
    const { header, controls, exercise, transport } = this.areas;
    const below = element("div", { className: "below" }, exercise, transport, this.status);
    const layout = element("div", { className: "layout" }, header, this.figure, below, controls, this.spoken);
    this.root = element("div", { className: "linviz" }, layout);
    parent.append(this.root);
    this.painter = new Painter(canvas);
    /** The latest of everything that updates have said. @type {any} */
    this.state = { keys: [] };
    /** @type {any[][]} */
    this.queue = [];
    /** @type {Exchange?} */
    this.exchange = null;
    /** Scripts that wait for their edits. @type {Map<number, (refusal: string?) => void>} */
    this.calls = new Map();
    this.asking = this.framing = false;
    this.pause = this.callCount = this.pictures = 0;
    const send = this.send.bind(this);
    forwardPointer(this.figure, send);
    forwardKeys(this.root, () => this.state.keys, send);
    this.chooseFile = forwardFiles(this.root, send);
  }

  get size() {
    return [this.figure.clientWidth, this.figure.clientHeight];
  }

  /** Resolves once all is computed and shown. @param {Exchange} exchange @param {string} theme */
  connect(exchange, theme) {
    this.exchange = exchange;
    let size = this.size;
    // What was done before there was anything to answer it was aimed at another picture.
    this.queue = [["restart"], ["theme", theme], ["size", ...size]];
    const resize = () => {
      // Where the figure's height follows from its panels, that is no news.
      const changed = this.size[0] !== size[0] || (this.size[1] !== size[1] && !this.figure.style.minHeight);
      size = this.size;
      if (changed && size[0]) this.send("size", ...size);
      else if (this.density !== devicePixelRatio) this.painter.repaint();
      this.density = devicePixelRatio;
    };
    this.density = devicePixelRatio;
    new ResizeObserver(resize).observe(this.figure);
    addEventListener("resize", resize);
    // A scene that cannot be computed says so in the figure, and can still be edited.
    return this.edit({}).catch(() => {});
  }

  /** @param {Record<string, any>} words @returns {Promise<void>} */
  edit(words) {
    return new Promise((resolve, reject) => {
      this.calls.set(++this.callCount, (refusal) => (refusal ? reject(new Error(refusal)) : resolve()));
      this.send("edit", this.callCount, words);
    });
  }

  /** Of a move, a slide or a resizing, only the last matters. @param {...any} event */
  send(...event) {
    const [kind, what, , gesture] = event;
    const last = this.queue.at(-1) ?? [];
    const goesOn = kind === "control" ? gesture && gesture === last[3] : kind === "pointer" && what === "move";
    if (last[0] === kind && (kind === "size" || kind === "tick" || (goesOn && last[1] === what))) this.queue.pop();
    this.queue.push(event);
    this.ask();
  }

  async ask() {
    if (this.asking || !this.exchange) return;
    this.asking = true;
    clearTimeout(this.pause);
    try {
      this.show(...(await this.exchange(this.queue.splice(0))));
    } catch (error) {
      return this.fail(error);
    } finally {
      this.asking = false;
    }
    const { busy, playing, later } = this.state;
    if (playing && !this.framing) this.frame();
    if (this.queue.length || busy) this.ask();
    else if (later && !playing) this.pause = setTimeout(() => this.send("pause"), PAUSE);
  }

  frame() {
    this.framing = this.state.playing;
    if (!this.framing) return;
    requestAnimationFrame(() => {
      this.send("tick");
      this.frame();
    });
  }

  /** @param {unknown} error */
  fail(error) {
    const sentence = `linviz could not go on: ${String(error).trim().split("\n").pop()}`;
    this.show({ status: [sentence, true] }, new ArrayBuffer(0));
    for (const answer of this.calls.values()) answer(sentence);
  }

  /** @param {any} update @param {ArrayBuffer} blob */
  show(update, blob) {
    const { picture, colours, status, cursor, download, ask, focus, refused, answers } = update;
    Object.assign(this.state, update);
    for (const [name, colour] of Object.entries(colours ?? {})) this.root.style.setProperty(`--${name}`, String(colour));
    for (const [name, area] of Object.entries(this.areas)) {
      if (!update[name]) continue;
      showSections(area, update[name], (id, value, gesture) => this.send("control", id, value, gesture ?? null));
      area.hidden = !area.querySelector(".row");
    }
    if (picture) this.showPicture(picture, blob);
    if (status) Object.assign(this.status, { textContent: status[0], role: status[1] ? "alert" : null });
    if (update.spoken) this.spoken.textContent = update.spoken;
    if (cursor) this.figure.style.cursor = CURSORS[cursor];
    if (ask) this.chooseFile();
    if (focus) this.part("name", focus)?.focus();
    if (refused) this.part("id", refused[0])?.offerAgain?.(refused[1]);
    if (download) {
      const href = URL.createObjectURL(new Blob([download[1]], { type: "application/octet-stream" }));
      element("a", { href, download: download[0] }).click();
    }
    for (const [call, refusal] of answers ?? []) {
      this.calls.get(call)?.(refusal);
      this.calls.delete(call);
    }
  }

  /** @param {string} key @param {string} value @returns {any} */
  part(key, value) {
    return this.root.querySelector(`[data-${key}="${CSS.escape(value)}"]`);
  }

  /** @param {any} picture @param {ArrayBuffer} blob */
  showPicture(picture, blob) {
    const [width, height] = picture.size;
    // One that was drawn beforehand is for another size.
    const fitted = () => Math.min(this.size[0] / width, picture.stacked ? Infinity : this.size[1] / height);
    const zoom = this.exchange ? picture.zoom : fitted();
    this.figure.style.minHeight = picture.stacked ? `${Math.round(height * zoom)}px` : "";
    this.painter.show(picture, blob, zoom);
    this.pictures += 1;
    // The elements stay, since a finger that is down belongs to one of them.
    picture.plots.forEach((/** @type {number[]} */ rect, /** @type {number} */ at) => {
      const [left, top, width, height] = rect.map((value) => `${value * zoom}px`);
      const plot = this.plots.children[at] ?? this.plots.appendChild(element("div"));
      Object.assign(/** @type {HTMLElement} */ (plot).style, { left, top, width, height });
    });
    while (this.plots.children.length > picture.plots.length) this.plots.lastChild?.remove();
  }
}
