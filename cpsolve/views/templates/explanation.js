"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const board = document.getElementById("board");
const readout = document.getElementById("readout");
const hint = readout.textContent;

// Linking: a cell lights every part that stands for it, and a part lights its cells.
const cellsOf = (element) => element.dataset.cells.split(" ").filter(Boolean);
const partOf = (target) => target?.closest?.("[data-cells]");
const squares = new Map(all(".cell").map((square) => [square.dataset.cells, square]));

function light(element) {
  all(".lit").forEach((lit) => lit.classList.remove("lit"));
  readout.textContent = element ? element.getAttribute("aria-label") ?? element.textContent : hint;
  if (!element) return;
  const fromBoard = element.classList.contains("cell");
  const linked = fromBoard
    ? all(`#views [data-cells~="${element.dataset.cells}"]`)
    : cellsOf(element).flatMap((cell) => squares.size ? [squares.get(cell)] : all(`[data-cells~="${cell}"]`));
  [element, ...linked].forEach((it) => it?.classList.add("lit"));
  if (!fromBoard) return;
  for (const list of all(".parts")) {
    const first = list.querySelector(".lit");
    if (first) list.scrollTop = first.offsetTop - 5;
  }
}

// Methods may find different optimal solutions; the board shows that of the view in use.
const solutions = all(".solution");
function follow(target) {
  const method = target.closest("#views [data-method]")?.dataset.method ?? "";
  const own = solutions.find((layer) => layer.dataset.method === method) ?? solutions[0];
  solutions.forEach((layer) => layer.classList.toggle("shown", layer === own));
  const stepper = target.closest(".stepper");
  if (stepper && !target.matches(".whole")) drawMarks(stepper.querySelector(".step:not([hidden])"));
  else if (target.closest("#views")) showSolution();
}

for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, (event) => {
    follow(event.target);
    light(partOf(event.target) ?? partOf(document.activeElement));
  });
}

// Each list, graph or board is one stop for Tab, and the arrow keys move within it.
for (const group of all(".roving")) {
  const parts = all("[data-cells]", group);
  const columns = Number(group.dataset.columns ?? 1);
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  const stopAt = (chosen) => parts.forEach((part) => part.setAttribute("tabindex", part === chosen ? 0 : -1));
  stopAt(parts[0]);
  group.closest("section").addEventListener("keydown", (event) => {
    const index = parts.indexOf(event.target);
    if (index < 0 || !(event.key in moves)) return;
    event.preventDefault();
    const next = parts[index + moves[event.key]] ?? event.target;
    stopAt(next);
    next.focus();
  });
}

const showSolution = () => board.classList.remove("stepping");
for (const box of all("input[data-hides]")) {
  box.addEventListener("change", () => {
    board.classList.toggle(box.dataset.hides, !box.checked);
    showSolution();
  });
}

for (const view of all(".view")) {
  const tabs = all("[data-opens]", view);
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      for (const other of tabs) {
        other.setAttribute("aria-pressed", other === tab);
        document.getElementById(other.dataset.opens).hidden = other !== tab;
      }
      showSolution();
    });
  }
}

// While stepping, the board shows the solution as far as that step has built it.
function drawMarks(step) {
  const layer = board.querySelector(".marks");
  if (!layer) return;
  const [size, margin] = [Number(board.dataset.cell), Number(board.dataset.margin)];
  const inCorner = board.querySelector(".label") !== null;
  layer.replaceChildren(...JSON.parse(step.dataset.marks).map(([[row, column], glyph]) => {
    const mark = document.createElementNS(layer.namespaceURI, "text");
    mark.setAttribute("x", margin + size * (column + (inCorner ? 0.8 : 0.5)));
    mark.setAttribute("y", margin + size * (row + (inCorner ? 0.9 : 0.7)));
    mark.setAttribute("font-size", inCorner ? 18 : 30);
    mark.textContent = glyph;
    return mark;
  }));
  board.classList.add("stepping");
}

for (const stepper of all(".stepper")) {
  const steps = all(".step", stepper);
  const [back, next, done] = all("button", stepper);
  let at = 0;
  function show(index) {
    at = Math.max(0, Math.min(index, steps.length - 1));
    steps.forEach((step, i) => { step.hidden = i !== at; });
    back.setAttribute("aria-disabled", at === 0);
    next.setAttribute("aria-disabled", at === steps.length - 1);
  }
  for (const [button, move] of [[back, -1], [next, 1]]) {
    button.addEventListener("click", () => {
      show(at + move);
      drawMarks(steps[at]);
    });
  }
  done.addEventListener("click", showSolution);
  show(0);
}
