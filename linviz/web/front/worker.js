// Starts Python from the parts that the page sends, and then passes events to the bridge and its updates back.

/** @type {Record<string, {promise: Promise<ArrayBuffer>, resolve: (bytes: ArrayBuffer) => void}>} */
const parts = {};
/** @type {any} */
let exchange;

/** @param {string} name */
function part(name) {
  if (!parts[name]) {
    /** @type {(bytes: ArrayBuffer) => void} */
    let resolve = () => {};
    parts[name] = { promise: new Promise((settle) => (resolve = settle)), resolve };
  }
  return parts[name];
}

/** @param {string} name @param {string} type */
async function response(name, type = "application/octet-stream") {
  return new Response(await part(name).promise, { headers: { "Content-Type": type } });
}

/** @param {string} name */
async function module(name) {
  return import(new FileReaderSync().readAsDataURL(await (await response(name, "text/javascript")).blob()));
}

/** Into Python's file system, from what runtime.py has packed. @param {any} files @param {string} folder @param {ArrayBuffer} packed */
function unpack(files, folder, packed) {
  const bytes = new Uint8Array(packed);
  let at = bytes.indexOf(10) + 1;
  for (const [name, length] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    const path = `${folder}/${name}`;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, bytes.subarray(at, (at += length)), { canOwn: true });
  }
}

async function start() {
  // These two are all that Pyodide asks for.
  const wasm = response("wasm", "application/wasm");
  const stdlib = response("stdlib");
  self.fetch = (url) => (String(url).endsWith(".wasm") ? wasm : stdlib);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([module("loader"), module("module")]);
  const lockFileContents = await (await response("lock")).json();
  const python = await loadPyodide({ createPyodideModule, lockFileContents, indexURL: "linviz:/" });
  for (const name of ["libraries", "linviz"]) unpack(python.FS, python._api.sitePackages, await part(name).promise);
  python.runPython("import gc; gc.disable()");
  exchange = python.pyimport("linviz.web.inside").start(await (await response("content")).text());
}

self.onmessage = ({ data }) => {
  if (data.name) return part(data.name).resolve(data.bytes);
  try {
    const result = exchange(data.events);
    const [update, { buffer }] = result.toJs();
    result.destroy();
    self.postMessage({ update, blob: buffer }, [buffer]);
  } catch (error) {
    self.postMessage({ error: String(error) });
  }
};

start().then(
  () => self.postMessage({}),
  (error) => self.postMessage({ error: String(error) }),
);
