// Paints the strokes that strokes.py makes. Layers that do not move are kept on a canvas of their own.

/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {[string, ...any[]]} Stroke */
/** @typedef {[number, number, number, number]} Rect */
/** @typedef {[number, number]} Pair */
/** @typedef {{strokes: Stroke[], blob: ArrayBuffer}} Layer */

export const FONT = '"linviz DejaVu Sans", "DejaVu Sans", Verdana, sans-serif';
// From so many on, markers are copies of one small image.
const STAMPED_FROM = 200;
// How far this font's baseline lies below the middle of a line, as a share of its size.
const BASELINE = 0.346;

/** @param {ArrayBuffer} blob @param {Pair} points */
const coordinates = (blob, [start, count]) => new Float32Array(blob, start, 2 * count);

/** @param {Context} context @param {Float32Array} numbers A NaN lifts the pen. @param {boolean} closed */
function trace(context, numbers, closed) {
  let down = false;
  context.beginPath();
  for (let at = 0; at <= numbers.length; at += 2) {
    const [x, y] = [numbers[at], numbers[at + 1]];
    const finite = Number.isFinite(x + y);
    if (finite) context[down ? "lineTo" : "moveTo"](x, y);
    else if (down && closed) context.closePath();
    down = finite;
  }
}

/** @param {Context} context @param {string?} fill @param {string?} edge @param {number} width */
function ink(context, fill, edge, width) {
  if (fill) {
    context.fillStyle = fill;
    context.fill("evenodd");
  }
  if (edge) {
    context.strokeStyle = edge;
    context.lineWidth = width;
    context.stroke();
  }
}

/** @param {number} width @param {number} height */
function blankContext(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {Context} */ (canvas.getContext("2d"));
}

/** @type {Record<string, (context: Context, blob: ArrayBuffer, ...rest: any[]) => void>} */
const STROKES = {
  clip(context, _, /** @type {Rect?} */ rect) {
    context.restore();
    context.save();
    context.beginPath();
    if (rect) {
      context.rect(...rect);
      context.clip();
    }
  },
  line(context, blob, points, colour, width, dashed) {
    trace(context, coordinates(blob, points), false);
    context.setLineDash(dashed ? [4 * width, 3 * width] : []);
    context.lineCap = dashed || width <= 1 ? "butt" : "round";
    context.lineJoin = width <= 1 ? "bevel" : "round";
    ink(context, null, colour, width);
    context.setLineDash([]);
  },
  area(context, blob, points, fill, edge) {
    trace(context, coordinates(blob, points), true);
    ink(context, fill, edge, 0.8);
  },
  marks(context, blob, points, /** @type {Pair[]?} */ outline, size, fill, edge, width) {
    /** @param {Context} onto @param {number} x @param {number} y */
    function mark(onto, x, y) {
      onto.beginPath();
      if (outline) outline.forEach(([across, down]) => onto.lineTo(x + across, y + down));
      else onto.arc(x, y, size / 2, 0, 2 * Math.PI);
      onto.closePath();
      onto.lineJoin = "round";
      ink(onto, fill, edge, width);
    }
    const numbers = coordinates(blob, points);
    let place = (/** @type {number} */ x, /** @type {number} */ y) => mark(context, x, y);
    if (points[1] >= STAMPED_FROM) {
      const scale = context.getTransform().a;
      const pixels = 2 * Math.ceil((size + width) * scale);
      const side = pixels / scale;
      const stamp = blankContext(pixels, pixels);
      stamp.scale(scale, scale);
      mark(stamp, side / 2, side / 2);
      place = (x, y) => context.drawImage(stamp.canvas, x - side / 2, y - side / 2, side, side);
    }
    for (let at = 0; at < numbers.length; at += 2) place(numbers[at], numbers[at + 1]);
  },
  picture(context, blob, start, columns, rows, /** @type {Rect} */ rect, smooth) {
    const image = blankContext(columns, rows);
    image.putImageData(new ImageData(new Uint8ClampedArray(blob, start, 4 * columns * rows), columns), 0, 0);
    context.imageSmoothingEnabled = smooth;
    context.drawImage(image.canvas, ...rect);
    context.imageSmoothingEnabled = true;
  },
  plate(context, _, /** @type {Rect} */ rect, colour) {
    context.beginPath();
    context.roundRect(...rect, 4);
    ink(context, colour, null, 0);
  },
  border(context, _, /** @type {Rect} */ rect, colour) {
    context.beginPath();
    context.rect(...rect);
    ink(context, null, colour, 1);
  },
  text(context, _, words, [x, y], colour, style, share, turned) {
    const drop = BASELINE * parseFloat(style.split(" ").pop());
    context.font = `${style} ${FONT}`;
    context.fillStyle = colour;
    context.textAlign = share ? (share < 1 ? "center" : "right") : "left";
    if (!turned) return context.fillText(words, x, y + drop);
    context.save();
    context.translate(x, y);
    context.rotate(-Math.PI / 2);
    context.fillText(words, 0, drop);
    context.restore();
  },
};

export class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.screen = /** @type {Context} */ (canvas.getContext("2d", { alpha: false }));
    this.still = blankContext(1, 1);
    /** @type {Map<number, Layer>} */
    this.layers = new Map();
    /** The layers that are on the still canvas, and how that was set up. @type {Set<number>} */
    this.painted = new Set();
    this.setUp = "";
    this.repaint = () => {};
  }

  /** @param {any} picture @param {ArrayBuffer} blob @param {number} zoom From its units to CSS pixels. */
  show(picture, blob, zoom) {
    const fresh = Object.entries(picture.layers).map(([number, strokes]) => [Number(number), { strokes, blob }]);
    const known = new Map([...this.layers, .../** @type {[number, Layer][]} */ (fresh)]);
    this.layers = new Map(picture.still.map((/** @type {number} */ number) => [number, known.get(number)]));
    const [width, height] = picture.size.map((/** @type {number} */ side) => side * zoom);
    const scale = zoom * devicePixelRatio;
    const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    const setUp = JSON.stringify([pixels, scale, picture.paper]);
    if (setUp !== this.setUp) {
      for (const { canvas } of [this.screen, this.still]) Object.assign(canvas, pixels);
      Object.assign(this.screen.canvas.style, { width: `${width}px`, height: `${height}px` });
    }
    if (setUp !== this.setUp || [...this.painted].some((number) => !this.layers.has(number))) {
      this.still.fillStyle = picture.paper;
      this.still.fillRect(0, 0, pixels.width, pixels.height);
      this.painted.clear();
    }
    this.setUp = setUp;
    for (const [number, layer] of this.layers) if (!this.painted.has(number)) paint(this.still, layer, scale);
    this.painted = new Set(this.layers.keys());
    this.screen.drawImage(this.still.canvas, 0, 0);
    paint(this.screen, { strokes: picture.moving, blob }, scale);
    this.repaint = () => {
      this.setUp = "";
      this.show({ ...picture, layers: {} }, blob, zoom);
    };
  }
}

/** @param {Context} context @param {Layer} layer @param {number} scale */
function paint(context, { strokes, blob }, scale) {
  context.save();
  context.scale(scale, scale);
  context.direction = "ltr";
  context.save();
  for (const [kind, ...rest] of strokes) STROKES[kind](context, blob, ...rest);
  context.restore();
  context.restore();
}
