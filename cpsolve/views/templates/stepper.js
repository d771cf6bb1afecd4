// What the picture shows: one method's solution, or the way to one state of its DP.
const whose = document.getElementById("whose");
const shapes = JSON.parse(document.getElementById("shapes").textContent);

// Marks of any other solution are hidden. `stage` has a step's words, cells and marks.
function show(view, stage = null) {
  const solution = view?.dataset.finds || "0";
  const by = view && (stage || view.dataset.finds) ? view.dataset.method : board.dataset.by;
  const isDrawn = Boolean(stage && squares.size);
  all("[data-solution]").forEach((it) => it.classList.toggle("shown", it.dataset.solution === solution));
  all("[data-method]").forEach((it) => it.classList.toggle("own", ["", solution].includes(it.dataset.finds)));
  whose.textContent = isDrawn ? `${by}, ${stage.words}` : by && `The solution by ${by}`;
  document.body.classList.toggle("stepping", isDrawn);

  const marks = stage?.marks ?? [];
  const placed = new Set(stage
    ? marks.filter(([, glyph]) => glyph === "●").flatMap(([shape]) => shapes[shape][4].split(" "))
    : board.querySelector(".solution.shown")?.dataset.placed?.split(" "));
  for (const [cell, square] of squares) {
    const label = placed.has(cell) ? square.dataset.facts.replace("free", "placed") : square.dataset.facts;
    if (label !== square.getAttribute("aria-label")) square.setAttribute("aria-label", label);
  }
  all(".cell.at, .cell.held").forEach((square) => square.classList.remove("at", "held"));
  stage?.at.forEach((cell) => squares.get(cell)?.classList.add("at"));
  stage?.held.forEach((cell) => squares.get(cell)?.classList.add("held"));
  board.querySelector(".marks")?.replaceChildren(...marks.map(drawnMark));
  centreOn(board.querySelector(".at"));
  light();
}

function drawnMark([shape, glyph]) {
  const [outline, x, y, size] = shapes[shape];
  const isOutlined = outline && glyph === "●";
  const mark = document.createElementNS(board.querySelector("svg").namespaceURI, isOutlined ? "path" : "text");
  Object.entries(isOutlined ? { d: outline } : { x, y, "font-size": size }).forEach((it) => mark.setAttribute(...it));
  if (!isOutlined) mark.textContent = glyph;
  return mark;
}

class Stepper {
  constructor(root) {
    [this.root, this.view, this.slider] = [root, root.closest("[data-method]"), root.querySelector("input")];
    this.slider.addEventListener("input", () => this.goTo(Number(this.slider.value)));
    all("[data-move]", root).forEach((button) => button.addEventListener("click", () => this.goTo(this.place + Number(button.dataset.move))));
    this.rest();
  }

  get data() {
    return (this.read ??= dataIn(this.root));
  }

  // Steps count from 1. At 0 none is shown.
  setPlace(place) {
    this.slider.value = this.place = place;
    this.root.querySelector('[data-move="-1"]').setAttribute("aria-disabled", place === 0);
    this.root.querySelector('[data-move="1"]').setAttribute("aria-disabled", place === Number(this.slider.max));
  }

  rest() {
    this.setPlace(0);
    this.root.querySelector(".step").replaceChildren(made("p", { className: "quiet" }, "Next shows the first step."));
  }

  goTo(wanted) {
    steppers.forEach((other) => other.rest());
    this.setPlace(Math.max(0, Math.min(wanted, Number(this.slider.max))));
    if (!this.place) return show(this.view);
    const { steps, texts, count } = this.data;
    const step = (this.step = steps[this.place - 1]);
    this.words = `step ${counted(this.place)} of ${counted(count)}`;
    this.rows = step.states.map((state, index) => this.row(state, index === step.own));
    const heads = made("tr", {}, made("th", {}, step.size === 1 ? "1 state" : `${counted(step.size)} states`), made("th", { className: "number" }, "value"));
    const table = made("table", { className: "mono roving" }, heads, ...this.rows);
    const cut = step.size > step.states.length && made("p", { className: "quiet" },
      `These are ${step.states.length} of them, the best first; `, made("code", {}, `cpsolve explain --step ${this.place} --all`), " prints them all.");
    this.detail = made("div");
    const title = made("p", {}, made("b", {}, texts[step.title]), " ", made("span", { className: "quiet" }, this.words));
    this.root.querySelector(".step").replaceChildren(title, made("div", { className: "states" }, table), cut || "", this.detail);
    table.parentNode.scrollTop = this.rows[step.own].offsetTop - 60;
    return this.choose(step.own);
  }

  // The places that a state's set bits stand for.
  heldBy(state) {
    const set = this.step.bits.filter((_, bit) => state.mask.at(-1 - bit) === "1");
    return [...new Set(set.flatMap(([, cells]) => this.data.texts[cells].split(" ")))];
  }

  row(state, isOwn) {
    const name = this.data.texts[state.meaning] || state.mask;
    const standing = isOwn && this.data.texts[this.step.standing];
    const row = made("tr", {}, made("td", {}, name, standing ? made("i", {}, ` ◀ ${standing}`) : ""), made("td", { className: "number" }, state.value));
    row.dataset.cells = this.heldBy(state).join(" ");
    row.setAttribute("aria-label", `${name} has the value ${state.value}; what its set bits stand for is lit`);
    row.addEventListener("click", () => this.choose(this.rows.indexOf(row)));
    return row;
  }

  choose(index) {
    const state = this.step.states[index];
    this.rows.forEach((row, place) => row.classList.toggle("set", place === index));
    setStop(this.rows[index].parentNode, this.rows[index]);
    this.detail.replaceChildren(this.mask(state), ...this.arrivals(state));
    const at = this.step.cells.split(" ");
    show(this.view, { words: this.words, marks: this.marks(state.way), at, held: this.heldBy(state) });
  }

  mask(state) {
    const bits = this.step.bits.map(([number, cells, meaning], bit) => {
      const digit = state.mask.at(-1 - bit);
      const item = made("li", { className: digit === "1" ? "set" : "" }, digit, made("small", {}, number));
      item.dataset.cells = this.data.texts[cells];
      item.setAttribute("aria-label", `bit ${number} is ${digit}; set, it means: ${this.data.texts[meaning]}`);
      return item;
    });
    const list = made("ul", { className: "mask roving mono" }, ...bits.reverse());
    list.setAttribute("aria-label", "the mask, highest bit first");
    setStop(list);
    return list;
  }

  arrivals({ arrivals }) {
    const { texts } = this.data;
    const rows = arrivals.slice(0, MOST_ARRIVALS).map(([source, move, value, counts]) => made("tr", { className: counts ? "" : "worse" },
      made("td", {}, texts[source]), made("td", {}, texts[move]), made("td", { className: "number" }, value)));
    const heads = made("tr", {}, made("th", {}, "reached from"), made("th", {}, "by"), made("th", { className: "number" }, "brings"));
    const more = arrivals.length > MOST_ARRIVALS && made("p", { className: "quiet" },
      "There are more moves; ", made("code", {}, `cpsolve explain --step ${this.place} --all`), " prints them all.");
    return rows.length ? [made("table", { className: "arrivals mono" }, heads, ...rows), more || ""] : [];
  }

  // All that a partial solution has marked, gathered from those that it goes on from.
  marks(way) {
    const [pending, marks] = [way === null ? [] : [way], []];
    while (pending.length) {
      const [after, own] = this.data.ways[pending.pop()];
      pending.push(...after);
      marks.push(...own);
    }
    return marks;
  }
}

const steppers = all(".stepper").map((root) => new Stepper(root));

function showWhole(view) {
  steppers.forEach((stepper) => stepper.rest());
  search();
  show(view);
}

onClick("[data-shows]", (button, view) => showWhole(view));

onClick("[data-opens]", (tab) => {
  for (const other of all("[data-opens]", tab.parentNode)) {
    other.setAttribute("aria-pressed", other === tab);
    document.getElementById(other.dataset.opens).hidden = other !== tab;
  }
  showWhole(document.getElementById(tab.dataset.opens));
});

showWhole(null);
