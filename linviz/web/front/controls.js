// Builds controls from what described.py says of them. Every text goes in as text, never as markup.

/** @typedef {(id: string, value: any, gesture?: number) => void} Act */
/** @typedef {HTMLElement & {show: (described: any) => void}} View */

let gestures = 0;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, any>} properties @param {...(Node | string)} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Give `parent` a child for each description, in order. One that is already there stays, and so keeps the keyboard.
 * @param {HTMLElement} parent @param {any[]} descriptions @param {(described: any) => View} make
 */
function showAll(parent, descriptions, make) {
  const keys = descriptions.map((described) => `${described.type} ${described.id}`);
  const views = new Map([.../** @type {Iterable<View>} */ (parent.children)].map((view) => [view.dataset.key, view]));
  for (const [key, view] of views) if (!keys.includes(String(key))) view.remove();
  descriptions.forEach((described, position) => {
    const view = views.get(keys[position]) ?? make(described);
    view.dataset.key = keys[position];
    if (parent.children[position] !== view) parent.insertBefore(view, parent.children[position] ?? null);
    view.show(described);
  });
}

/** A text field that reports what is typed on Enter, or when it is left. @param {(text: string) => void} enter */
function field(enter) {
  const input = element("input", { type: "text", autocomplete: "off", spellcheck: false, autocapitalize: "off" });
  let shown = "";
  let typing = false;
  const report = () => {
    if (typing) enter(input.value);
    typing = false;
  };
  input.oninput = () => (typing = true);
  input.onblur = report;
  input.onkeydown = (event) => {
    if (event.key === "Enter") report();
    if (event.key === "Escape") [input.value, typing] = [shown, false];
  };
  const showText = (/** @type {string} */ text) => {
    shown = text;
    if (!typing && input.value !== text) input.value = text;
  };
  const offerAgain = (/** @type {string} */ text) => {
    if (input.matches(":focus")) [input.value, typing] = [text, true];
  };
  return Object.assign(input, { showText, offerAgain });
}

/** @param {string} id @param {Act} act @param {boolean} isMenu */
function list(id, act, isMenu) {
  const select = element("select", { className: isMenu ? "ticks" : "" });
  let shown = "";
  select.onchange = () => {
    act(id, Number(select.value));
    if (isMenu) select.selectedIndex = 0;
  };
  // An arrow key on a closed menu would run its first command unseen.
  select.onkeydown = (event) => {
    if (!isMenu || event.key === "Tab" || event.ctrlKey || event.metaKey || /^(\s|Enter|F\d+)$/.test(event.key)) return;
    event.preventDefault();
    if (event.key.startsWith("Arrow")) select.showPicker();
  };
  const show = (/** @type {any} */ part) => {
    const title = isMenu ? part.text : part.placeholder;
    if (shown !== (shown = JSON.stringify([title, part.options]))) {
      /** @type {HTMLElement} */
      let group = select;
      select.replaceChildren(element("option", { value: -1, hidden: true, disabled: true }, title));
      part.options.forEach((/** @type {any[]} */ [text, tip, enabled, heading, ticked], /** @type {number} */ at) => {
        if (heading) select.append((group = element("optgroup", { label: text })));
        else group.append(element("option", { value: at, title: tip, disabled: !enabled }, ticked ? `✓ ${text}` : text));
      });
    }
    select.value = String(part.selected ?? -1);
  };
  return Object.assign(select, { show });
}

/** @param {any} part @param {Act} act */
function table(part, act) {
  const body = element("tbody");
  const head = element("tr");
  const box = element("div", { className: "table", role: "group" }, element("table", {}, element("thead", {}, head), body));
  /** @param {any} cell */
  function cellView({ row, column, type }) {
    const report = (/** @type {string | boolean} */ value) => act(part.id, [row, column, value]);
    const tick = element("input", { type: "checkbox", onchange: () => report(tick.checked) });
    const entry = field((text) => report(text.trim()));
    const view = element("td", {}, ...({ tick: [tick], entry: [entry] }[String(type)] ?? []));
    const show = (/** @type {any} */ { value, name }) => {
      tick.ariaLabel = entry.ariaLabel = name;
      if (type === "tick") tick.checked = value;
      else if (type === "entry") entry.showText(value);
      else view.textContent = value;
    };
    return Object.assign(view, { show });
  }
  function rowView() {
    const view = element("tr");
    return Object.assign(view, { show: (/** @type {any} */ { cells }) => showAll(view, cells, cellView) });
  }
  const show = (/** @type {any} */ { headings, cells, editable, most_rows: most, grows }) => {
    const grew = cells.length > body.children.length;
    head.replaceChildren(...["", ...headings].map((text) => element("th", {}, text)));
    const rows = cells.map((/** @type {any[]} */ values, /** @type {number} */ row) => ({
      id: row,
      cells: values.map((value, at) => {
        const type = !editable.includes(at - 1) ? "text" : typeof value === "boolean" ? "tick" : "entry";
        return { id: at, row, column: at - 1, type, value, name: `${headings[at - 1]} ${values[0]}` };
      }),
    }));
    showAll(body, rows, rowView);
    box.style.setProperty("--rows", most + 1);
    if (grew && grows) box.scrollTop = box.scrollHeight;
  };
  return Object.assign(box, { show });
}

/** @type {Record<string, (part: any, act: Act) => View>} */
const PARTS = {
  Button({ id }, act) {
    const button = element("button", { type: "button", onclick: () => act(id, null) });
    const show = (/** @type {any} */ { text, dot, down, enabled }) => {
      Object.assign(button, { textContent: dot ? "●" : text, disabled: !enabled, ariaPressed: down });
      button.style.color = dot;
    };
    return Object.assign(button, { show });
  },
  Choice: ({ id }, act) => list(id, act, false),
  Ticks: ({ id }, act) => list(id, act, true),
  Entry({ id }, act) {
    const input = field((text) => act(id, text));
    const show = (/** @type {any} */ { text, placeholder, narrow }) => {
      Object.assign(input, { placeholder, className: narrow ? "narrow" : "" });
      input.showText(text);
    };
    return Object.assign(input, { show });
  },
  Slider({ id }, act) {
    const input = element("input", { type: "range", min: 0 });
    const holder = element("span", { className: "slider" }, input);
    let gesture = ++gestures;
    let held = false;
    let keyStride = 1;
    input.onpointerdown = () => ([gesture, held] = [++gestures, true]);
    input.onpointerup = input.onpointercancel = input.onblur = () => (held = false);
    input.oninput = () => act(id, input.valueAsNumber, gesture);
    input.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!event.repeat) gesture = ++gestures;
      if (!by) return;
      event.preventDefault();
      input.valueAsNumber += by * keyStride;
      act(id, input.valueAsNumber, gesture);
    };
    const show = (/** @type {any} */ { notch, last, stride, dangers }) => {
      [input.max, keyStride] = [last, stride];
      if (!held) input.value = notch;
      const stops = dangers.map((/** @type {any[]} */ [share, colour], /** @type {number} */ at) => {
        return `, ${dangers[at - 1]?.[1] ?? "transparent"} ${100 * share}%, ${colour} ${100 * share}%`;
      });
      holder.style.backgroundImage = stops.length ? `linear-gradient(to right${stops.join("")})` : "";
    };
    return Object.assign(holder, { show });
  },
  Switch({ id }, act) {
    const box = element("input", { type: "checkbox", onchange: () => act(id, box.checked) });
    const words = element("span");
    const show = (/** @type {any} */ { on, text }) => {
      box.checked = on;
      words.textContent = text;
    };
    return Object.assign(element("label", {}, box, words), { show });
  },
  Note() {
    const note = element("p");
    const show = (/** @type {any} */ { text, kind }) => Object.assign(note, { textContent: text, className: kind });
    return Object.assign(note, { show });
  },
  Table: table,
};

/** @param {HTMLElement} parent @param {any[]} parts @param {Act} act */
function showParts(parent, parts, act) {
  showAll(parent, parts, (part) => {
    const view = PARTS[part.type](part, act);
    const { show } = view;
    const named = ["Slider", "Switch"].includes(part.type) ? /** @type {HTMLElement} */ (view.firstChild) : view;
    Object.assign(named.dataset, { name: part.name, id: part.id });
    if (part.type !== "Note") named.ariaLabel = part.name;
    view.show = (described) => {
      view.title = described.tip || (described.type === "Button" ? described.name : "");
      show(described);
    };
    return view;
  });
}

/** @param {HTMLElement} parent @param {any[]} sections @param {Act} act */
export function showSections(parent, sections, act) {
  /** @param {any} described */
  function rowView({ id }) {
    const [name, parts] = [element("span", { className: "name" }), element("div", { className: "parts" })];
    const view = element("div", { className: "row" }, name, parts);
    view.dataset.row = id.split("/").pop();
    const show = (/** @type {any} */ row) => {
      [name.textContent, view.title] = [row.label, row.tip];
      showParts(parts, row.parts, act);
    };
    return Object.assign(view, { show });
  }
  showAll(parent, sections, () => {
    const [title, buttons, rows] = [element("h2"), element("div"), element("div", { className: "rows" })];
    const show = (/** @type {any} */ section) => {
      title.textContent = section.title;
      showParts(buttons, section.buttons, act);
      showAll(rows, section.rows, rowView);
    };
    return Object.assign(element("section", {}, element("div", { className: "heading" }, title, buttons), rows), { show });
  });
}
