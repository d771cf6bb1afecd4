"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [board, readout, whose] = ["board", "readout", "whose"].map((id) => document.getElementById(id));
const hint = readout.textContent;
const cellsOf = (element) => element.dataset.cells.split(" ").filter(Boolean);
const partOf = (target) => target.closest?.("[data-cells]") ?? null;
const nameOf = (part) => part.getAttribute("aria-label") ?? part.textContent;
const squares = new Map(all(".cell").map((square) => [square.dataset.cells, square]));
const KINDS = { bit: "Bits", variable: "Variables", constraint: "Constraints", vertex: "Vertices", edge: "Edges" };

// Three things are kept apart. A hover passes, a pick stays, and only a button changes the board.
let hovered = null;
let picked = null;
let shownStep = null;

function light() {
  const part = hovered ?? picked;
  all(".lit").forEach((it) => it.classList.remove("lit"));
  readout.textContent = part ? nameOf(part) : hint;
  if (!part) return;
  const isCell = part.matches(".cell");
  const tied = (cell) => (squares.size && !isCell ? [squares.get(cell)] : all(`#views [data-cells~="${cell}"]:not(tr)`));
  [part, ...cellsOf(part).flatMap(tied)].forEach((it) => it?.classList.add("lit"));
  const origin = part.dataset.line ?? part.dataset.origin;
  if (part.dataset.line) all("[data-origin]").filter((it) => it.dataset.origin === origin).forEach((it) => it.classList.add("lit"));
  all("[data-line]").find((it) => it.dataset.line === origin)?.classList.add("lit");
  if (isCell) readout.append(...Object.entries(KINDS).flatMap(standingFor));
  else if (cellsOf(part).length === 400) readout.append(" (no more than 400 of its cells are lit)");
}

// What stands for the lit cell, in words, since on a phone the lists are out of sight.
function standingFor([kind, title]) {
  const listed = all(`[data-method]:not([hidden]) .parts[data-kind="${kind}"]`);
  const lists = kind === "bit" && shownStep ? all(".mask", shownStep) : listed; // bits are reused
  if (!lists.length) return [];
  const names = lists.flatMap((list) => all(".lit", list)).map(nameOf);
  const unlisted = lists.some((list) => "cut" in list.dataset);
  const line = document.createElement("div");
  line.textContent = `${title}: ${names.slice(0, 1).join("") || (unlisted ? "none among those listed" : "none")}`
    + (names.length > 1 ? `, and ${names.length - 1} more` : "") + (unlisted ? " (long lists are cut)" : "");
  return [line];
}

function point(part) {
  light();
  if (!part?.matches(".cell")) return;
  for (const list of all(".parts")) {
    const first = list.querySelector(".lit");
    if (first) list.scrollTop = first.offsetTop - 5;
  }
}

function pick(part) {
  [picked, hovered] = [part, null];
  point(part);
  // A long script and its constraints scroll apart, so each brings the other into view.
  const other = part?.dataset.line ? "[data-method]:not([hidden]) [data-kind=constraint]:has(.lit)" : "#script .lit";
  if (part?.dataset.line || part?.dataset.origin) document.querySelector(other)?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("pointerover", (event) => {
  if (event.pointerType === "touch") return; // a swipe starts on something, and means nothing by it
  point((hovered = partOf(event.target)));
});
for (const type of ["click", "focusin"]) {
  document.addEventListener(type, (event) => partOf(event.target) && pick(partOf(event.target)));
}
document.addEventListener("keydown", (event) => event.key === "Escape" && pick(null));

// Each list, graph or board is one stop for Tab, and the keys move within it.
for (const group of all(".roving")) {
  const parts = [...all(".vertex", group), ...all("[data-cells]:not(.vertex)", group)];
  const columns = Number(group.dataset.columns ?? 1);
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  const stopAt = (chosen) => parts.forEach((part) => part.setAttribute("tabindex", part === chosen ? 0 : -1));
  stopAt(parts[0]);
  group.closest("section").addEventListener("keydown", (event) => {
    const index = parts.indexOf(event.target);
    const to = { Home: 0, End: parts.length - 1 }[event.key] ?? index + moves[event.key];
    if (index < 0 || Number.isNaN(to)) return;
    event.preventDefault();
    stopAt(parts[to] ?? event.target);
    parts[to]?.focus();
  });
}

// The board shows one method's solution, or one step of it. Marks of any other solution are hidden.
function show(view, step = null) {
  shownStep = step;
  if (picked?.closest("[hidden]")) picked = null;
  const solution = view?.dataset.finds || "0";
  const by = view && (step || view.dataset.finds) ? view.dataset.method : board.dataset.by;
  all("[data-solution]").forEach((it) => it.classList.toggle("shown", it.dataset.solution === solution));
  all("[data-method]").forEach((it) => it.classList.toggle("own", ["", solution].includes(it.dataset.finds)));
  whose.textContent = step && squares.size ? `${by}, ${step.querySelector("span").textContent}` : by && `The solution by ${by}`;
  board.classList.toggle("stepping", Boolean(step && squares.size));

  const marks = step ? JSON.parse(step.dataset.marks) : [];
  const layer = board.querySelector(".solution.shown");
  const placed = new Set(step ? marks.filter((it) => it[1] === "●").map((it) => String(it[0])) : layer?.dataset.placed?.split(" "));
  const bits = step ? all(".mask li", step).map(cellsOf) : [];
  const atStep = new Set(bits.every((cells) => cells.length === 1) ? bits.flat() : []); // a row or a column
  for (const [cell, square] of squares) {
    const facts = square.dataset.facts;
    square.setAttribute("aria-label", placed.has(cell) ? facts.replace("free", "placed") : facts);
    square.classList.toggle("at", atStep.has(cell));
  }
  board.querySelector(".marks")?.replaceChildren(...marks.map(drawnMark));
  light();
}

function drawnMark([[row, column], glyph]) {
  const [size, margin] = [Number(board.dataset.cell), Number(board.dataset.margin)];
  const inCorner = board.querySelector(".label") !== null;
  const mark = document.createElementNS(board.querySelector("svg").namespaceURI, "text");
  mark.setAttribute("x", margin + size * (column + (inCorner ? 0.8 : 0.5)));
  mark.setAttribute("y", margin + size * (row + (inCorner ? 0.9 : 0.7)));
  mark.setAttribute("font-size", inCorner ? 18 : 30);
  mark.textContent = glyph;
  return mark;
}

function onClick(selector, act) {
  all(selector).forEach((button) => button.addEventListener("click", () => act(button, button.closest("[data-method]"))));
}

onClick("[data-shows]", (button, view) => show(view));

onClick("[data-opens]", (tab) => {
  for (const other of all("[data-opens]", tab.parentNode)) {
    other.setAttribute("aria-pressed", other === tab);
    document.getElementById(other.dataset.opens).hidden = other !== tab;
  }
  show(document.getElementById(tab.dataset.opens));
});

onClick("[data-move]", (button, view) => {
  const steps = all(".step", view);
  const wanted = steps.findIndex((step) => !step.hidden) + Number(button.dataset.move);
  const at = Math.max(0, Math.min(wanted, steps.length - 1));
  steps.forEach((step, index) => { step.hidden = index !== at; });
  view.querySelector('[data-move="1"]').setAttribute("aria-disabled", at === steps.length - 1);
  show(view, steps[at]);
});

onClick("[data-zoom]", (button) => {
  const drawing = button.closest(".zoom").querySelector("svg");
  const width = drawing.getBoundingClientRect().width * Number(button.dataset.zoom);
  drawing.style.cssText = width ? `width: ${width}px; max-width: none; max-height: none` : "";
});

show(null);
