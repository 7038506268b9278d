// The front end as a view of an anywidget model, whose kernel has the bridge.
import { Front, addFont } from "./front.js";

/** The notebook's own, if it says; or else the browser's. */
function theme() {
  const { jpThemeLight, vscodeThemeKind, theme: named } = document.body.dataset;
  const told = vscodeThemeKind ?? named ?? document.documentElement.getAttribute("theme");
  if (jpThemeLight) return jpThemeLight === "true" ? "light" : "dark";
  return (told ? told.includes("dark") : matchMedia("(prefers-color-scheme: dark)").matches) ? "dark" : "light";
}

/** @param {DataView} view */
const copied = (view) => /** @type {ArrayBuffer} */ (view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength));

/** @param {{model: any, el: HTMLElement}} widget */
function render({ model, el }) {
  const view = Math.random().toString(36);
  const front = new Front(el);
  front.root.classList.add("in-notebook");
  // JupyterLab would take the letters for its own commands.
  front.root.dataset.lmSuppressShortcuts = "true";
  /** @type {(answer: [any, ArrayBuffer]) => void} */
  let answer = () => {};
  /** @param {any} message @param {DataView[]} buffers */
  async function receive(message, buffers) {
    if (message.view !== view) return;
    if (message.update) return answer([JSON.parse(message.update), copied(buffers[0])]);
    if (!message.fonts) return front.ask();
    await Promise.all(buffers.map((data, at) => addFont(message.fonts[at], copied(data))));
    front.painter.repaint();
  }
  /** @param {any[][]} events @returns {Promise<[any, ArrayBuffer]>} */
  const exchange = (events) =>
    new Promise((resolve) => {
      answer = resolve;
      model.send({ view, events, size: front.size });
    });
  model.on("msg:custom", receive);
  if (![...document.fonts].some(({ family }) => family.includes("linviz"))) model.send({ view });
  // Without a kernel nothing answers, and the still picture stays.
  front.root.classList.add("waiting");
  front.connect(exchange, theme()).finally(() => {
    front.root.classList.remove("waiting");
    el.append(Object.assign(document.createElement("style"), { textContent: `.${model.get("_still")} { display: none !important }` }));
  });
  const themes = new MutationObserver(() => theme() !== front.state.colours?.name && front.send("theme", theme()));
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind", "data-theme"] });
  Object.assign(front.root, { front });
  return () => {
    themes.disconnect();
    model.off("msg:custom", receive);
  };
}

export default { render };
