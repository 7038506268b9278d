// Forwards what the pointer, the keys and the clipboard do.

/** @typedef {(...event: any[]) => void} Send */

/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", PageUp: "PgUp", PageDown: "PgDown" };
// Pixels of scrolling that count as a notch of the wheel; and the notches for which a pinch doubles the size.
const NOTCH = 100;
const PER_DOUBLING = 4.3;

/** As the commands name their keys. @param {KeyboardEvent} event */
function keyName({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const name = KEY_NAMES[key] ?? key.replace("Arrow", "");
  const isSign = name.length === 1 && name.toLowerCase() === name.toUpperCase();
  const held = `${altKey ? "Alt+" : ""}${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey && !isSign ? "Shift+" : ""}`;
  return held + (name.length === 1 ? name.toUpperCase() : name);
}

/** @param {HTMLElement} figure @param {Send} send */
export function forwardPointer(figure, send) {
  /** The fingers that are down. @type {Map<number, number[]>} */
  const fingers = new Map();
  const place = (/** @type {MouseEvent} */ event) => {
    const { left, top } = figure.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const pointer = (/** @type {string} */ action) => (/** @type {MouseEvent} */ event) =>
    send("pointer", action, ...place(event), event.shiftKey);
  const spread = () => {
    const [[x1, y1], [x2, y2]] = [...fingers.values()];
    return [(x1 + x2) / 2, (y1 + y2) / 2, Math.hypot(x1 - x2, y1 - y2) || 1];
  };
  figure.onpointerdown = (event) => {
    if (event.button) return;
    figure.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") return;
    fingers.set(event.pointerId, place(event));
    pointer(fingers.size > 1 ? "cancel" : "touch")(event);
    // Or mouse events would follow.
    event.preventDefault();
  };
  // Only this event counts the clicks.
  figure.onmousedown = (event) => {
    if (!event.button) pointer(event.detail === 2 ? "double" : "press")(event);
  };
  figure.onpointermove = (event) => {
    const before = fingers.size < 2 ? 0 : spread()[2];
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, place(event));
    if (!before) return pointer("move")(event);
    const [x, y, after] = spread();
    send("scroll", x, y, PER_DOUBLING * Math.log2(after / before));
  };
  figure.onpointerup = figure.onpointercancel = (event) => {
    fingers.delete(event.pointerId);
    pointer(event.type === "pointerup" ? "release" : "cancel")(event);
  };
  figure.onpointerleave = pointer("leave");
  // In a page that scrolls, the wheel belongs to the figure only once that has been clicked.
  const wheel = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey && !(figure.matches(":focus") && document.hasFocus() && figure.style.minHeight === "")) return;
    event.preventDefault();
    send("scroll", ...place(event), -event.deltaY / (event.deltaMode ? 3 : NOTCH));
  };
  figure.addEventListener("wheel", wheel, { passive: false });
}

/** @param {HTMLElement} root @param {() => string[]} keys Those that mean something. @param {Send} send */
export function forwardKeys(root, keys, send) {
  root.onkeydown = (event) => {
    const name = keyName(event);
    const target = /** @type {HTMLElement} */ (event.target);
    const takesKeys = target.matches("input, select") || (target.matches("button") && name === "Space");
    if (!keys().includes(name) || (takesKeys && !name.startsWith("Ctrl+"))) return;
    event.preventDefault();
    // What is being typed goes first.
    target.dispatchEvent(new Event("blur"));
    send("key", name);
  };
}

/** Gives what opens a file chooser. @param {HTMLElement} root @param {Send} send */
export function forwardFiles(root, send) {
  /** @param {File | undefined} file @param {boolean} chosen */
  function read(file, chosen) {
    if (!file) return false;
    const reader = new FileReader();
    reader.onload = () => send("file", file.name, String(reader.result).split("base64,")[1] ?? "", chosen);
    reader.readAsDataURL(file);
    return true;
  }
  /** @param {Event} event @param {DataTransfer?} content */
  function receive(event, content) {
    if (!content || (event.type === "paste" && /** @type {Element} */ (event.target).matches("input"))) return;
    event.preventDefault();
    event.stopPropagation();
    // A spreadsheet puts a picture of its cells on the clipboard too.
    const text = content.getData("text/plain");
    if (text && event.type === "paste") send("paste", text);
    else if (!read(content.files[0], false) && text) send("paste", text);
  }
  root.ondragover = (event) => event.preventDefault();
  root.ondrop = (event) => receive(event, event.dataTransfer);
  // The browser aims a paste at the selection, which need not be where the keyboard is.
  document.addEventListener("paste", (event) => root.matches(":focus-within") && receive(event, event.clipboardData));
  return () => {
    const chooser = Object.assign(document.createElement("input"), { type: "file" });
    chooser.onchange = () => read(chooser.files?.[0], true);
    chooser.click();
  };
}
