// What the picture shows: one method's solution, or the way to one state of its DP.
const whose = document.getElementById("whose");
const shapes = JSON.parse(document.getElementById("shapes").textContent);
const NO_STATE = "No state is left after this step, so there is no solution.";
const DRAWN = {
  ".marks :not(.tag)": "one way to this state is in blue",
  ".cell.at": "what the step decides is dashed",
  ".cell.held": "what the state holds is hatched",
  ".cell.current": "where it has got to is ringed",
};

// Marks of any other solution are hidden. `stage` has a step's words and cells, and a state's marks and fields.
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
  all(".cell:is(.at, .held, .current)").forEach((square) => square.classList.remove("at", "held", "current"));
  stage?.at.forEach((cell) => squares.get(cell)?.classList.add("at"));
  const tags = new Map();
  for (const { cells, drawn, tag } of stage?.fields.filter((field) => field.drawn) ?? []) {
    for (const square of cells.map((cell) => squares.get(cell)).filter(Boolean)) {
      square.classList.add(drawn);
      if (tag) tags.set(square, `${tags.get(square) ?? ""}${tag}`);
    }
  }
  board.querySelector(".marks")?.replaceChildren(...marks.map(drawnMark), ...[...tags].map(drawnTag));
  centreOn(board.querySelector(".at"));
  light();
}

function inPicture(tag, attributes, text = "") {
  const element = document.createElementNS(board.querySelector("svg").namespaceURI, tag);
  Object.entries(attributes).forEach((it) => element.setAttribute(...it));
  element.textContent = text;
  return element;
}

function drawnMark([shape, glyph]) {
  const [outline, x, y, size] = shapes[shape];
  return outline && glyph === "●" ? inPicture("path", { d: outline }) : inPicture("text", { x, y, "font-size": size }, glyph);
}

function drawnTag([square, tag]) {
  const { x, y } = square.getBBox();
  return inPicture("text", { class: "tag", x: x + 3, y: y + 14 }, tag);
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
    this.title = made("b", {}, texts[step.title]);
    const title = made("p", {}, this.title, " ", made("span", { className: "quiet" }, this.words));
    this.root.querySelector(".step").replaceChildren(title, ...(step.size ? this.table() : [made("p", { className: "dead" }, NO_STATE)]));
    if (step.size) {
      this.root.querySelector(".states").scrollTop = this.rows[step.own].offsetTop - 60;
      return this.choose(step.own);
    }
    // One of the last states stays in the picture, to show where it is stuck.
    const before = steps[this.place - 2];
    return this.draw(before?.states[before.own]);
  }

  table() {
    const { step } = this;
    this.rows = step.states.map((state, index) => this.row(state, index === step.own));
    const heads = made("tr", {}, made("th", {}, step.size === 1 ? "1 state" : `${counted(step.size)} states`), made("th", { className: "number" }, "value"));
    const cut = step.size > step.states.length && this.pointer(`These are ${step.states.length} of them, the best first`);
    this.detail = made("div");
    return [made("div", { className: "states" }, made("table", { className: "mono roving" }, heads, ...this.rows)), cut || "", this.detail];
  }

  pointer(words) {
    const command = `cpsolve explain --method ${this.view.dataset.method} --step ${this.place} --all`;
    return made("p", { className: "quiet" }, `${words}; `, made("code", {}, command), " prints them all, given this input.");
  }

  placesIn(text) {
    return this.data.texts[text].split(" ").filter(Boolean);
  }

  fieldsOf(state) {
    const { fields, texts } = this.data;
    return state.fields.map((place) => fields[place]).map(([label, value, meaning, cells, drawn, tag, isBit]) => (
      { label: texts[label], value: texts[value], meaning: texts[meaning], cells: this.placesIn(cells), drawn, tag, isBit }));
  }

  row(state, isOwn) {
    const name = this.data.texts[state.name];
    const standing = isOwn && this.data.texts[this.step.standing];
    const row = made("tr", {}, made("td", {}, name, standing ? made("i", {}, ` ◀ ${standing}`) : ""), made("td", { className: "number" }, state.value));
    row.dataset.cells = ""; // it can be picked, and the picture then draws it in place of lighting it
    row.setAttribute("aria-label", `${name} has the value ${state.value}`);
    for (const event of ["click", "focus"]) row.addEventListener(event, () => this.choose(this.rows.indexOf(row)));
    return row;
  }

  choose(index) {
    const state = this.step.states[index];
    this.rows.forEach((row, place) => row.classList.toggle("set", place === index));
    setStop(this.rows[index].parentNode, this.rows[index]);
    this.title.textContent = this.data.texts[state.title];
    this.draw(state);
    this.detail.replaceChildren(this.mask(state), ...this.arrivals(state), this.key(state));
  }

  draw(state) {
    const [marks, fields] = state ? [this.marks(state.way), this.fieldsOf(state)] : [[], []];
    show(this.view, { words: this.words, marks, fields, at: this.placesIn(this.step.cells) });
  }

  // It speaks only of what there is to see.
  key(state) {
    const drawn = Object.entries(DRAWN).filter(([selector]) => board.querySelector(selector)).map(([, words]) => words);
    const sentences = [
      this.fieldsOf(state).some((field) => field.isBit) && "The lowest bit is on the right.",
      drawn.length && `In the picture, ${drawn.join("; ")}.`,
      this.step.size > 1 && `Pick another state to see it${state.arrivals.length ? ", and the moves into it" : ""}.`,
    ];
    return made("p", { className: "quiet caption" }, sentences.filter(Boolean).join(" "));
  }

  mask(state) {
    const items = this.fieldsOf(state).map(({ label, value, meaning, cells, drawn, isBit }) => {
      const item = made("li", {}, value, made("small", {}, label));
      item.classList.toggle("set", Boolean(drawn) || (isBit && value === "1"));
      item.classList.toggle("named", !isBit);
      item.dataset.cells = cells.join(" ");
      item.setAttribute("aria-label", meaning);
      return item;
    });
    const list = made("ul", { className: "mask roving mono" }, ...items.reverse());
    list.setAttribute("aria-label", "the state, highest bit first");
    setStop(list);
    return list;
  }

  arrivals({ arrivals }) {
    const { texts } = this.data;
    const rows = arrivals.slice(0, MOST_ARRIVALS).map(([source, move, value, counts]) => made("tr", { className: counts ? "" : "worse" },
      made("td", {}, texts[source]), made("td", {}, texts[move]), made("td", { className: "number" }, value)));
    const heads = made("tr", {}, made("th", {}, "reached from"), made("th", {}, "by"), made("th", { className: "number" }, "brings"));
    const more = arrivals.length > MOST_ARRIVALS && this.pointer("There are more moves");
    return rows.length ? [made("table", { className: "arrivals mono" }, heads, ...rows), more || ""] : [];
  }

  // All that a partial solution has marked, gathered from those that it goes on from.
  marks(way) {
    const [pending, marks] = [[way], []];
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
  sift();
  show(view);
}

onClick("[data-shows]", (button, view) => showWhole(view));

function openTab(tab) {
  for (const other of all("[data-opens]", tab.parentNode)) {
    other.setAttribute("aria-pressed", other === tab);
    document.getElementById(other.dataset.opens).hidden = other !== tab;
  }
  showWhole(document.getElementById(tab.dataset.opens));
}

onClick("[data-opens]", openTab);
