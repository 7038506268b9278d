// A page in one file: the first picture at once, and then Python in a worker.
import { Front, addFont } from "./front.js";

const FONT_WEIGHTS = ["normal", "bold"];
// The first pictures were drawn for a figure that is narrower than this, and for one that is wider.
const NARROW = 620;

/** @param {string} base64 Of gzip. */
function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {Record<string, [any, string]>} first By theme and width. @param {string} workerScript */
export function openPage(first, workerScript) {
  const front = new Front(/** @type {HTMLElement} */ (document.getElementById("linviz")));
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const theme = () => (dark.matches ? "dark" : "light");
  const [update, pixels] = first[`${theme()} ${front.root.clientWidth < NARROW ? "narrow" : "wide"}`];
  front.show({ ...update, picture: null, status: ["Starting…", false] }, new ArrayBuffer(0));
  front.root.inert = true;
  const shown = unpacked(pixels).then((blob) => front.showPicture(update.picture, blob));

  // A page that is opened from a disk may load nothing by name, not even a worker.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(workerScript)}`, { type: "module" });
  /** @returns {Promise<any>} */
  const reply = () =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data));
      worker.onerror = (event) => reject(event.message ?? "this browser is too old, or forbids workers here.");
    });
  /** @param {any[][]} events @returns {Promise<[any, ArrayBuffer]>} */
  async function exchange(events) {
    worker.postMessage({ events: JSON.stringify(events) });
    const { update, blob } = await reply();
    return [JSON.parse(update), blob];
  }
  const ready = Promise.all([shown, reply()]).then(
    async () => {
      await front.connect(exchange, theme());
      front.root.inert = false;
      // In a frame, the keyboard stays with the page around it.
      if (window === window.top) front.figure.focus({ preventScroll: true });
    },
    (error) => {
      front.fail(error);
      throw new Error(String(error));
    },
  );
  dark.onchange = () => front.send("theme", theme());
  window.onbeforeunload = (event) => void (front.state.unsaved && event.preventDefault());

  /** Called as soon as a part has been read. @param {string} name */
  async function take(name) {
    const holder = /** @type {HTMLElement} */ (document.getElementById(`part-${name}`));
    const bytes = await unpacked(String(holder.textContent));
    if (!FONT_WEIGHTS.includes(name)) return worker.postMessage({ name, bytes }, [bytes]);
    await addFont(name, bytes);
    front.painter.repaint();
  }
  const edit = (/** @type {Record<string, any>} */ words) => ready.then(() => front.edit(words));
  Object.assign(window, { linviz: { ready, edit, report: () => front.state.report, take, front } });
}
