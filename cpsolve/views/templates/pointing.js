// What is lit. A hover or an arrow key passes, and a pick stays until it is dropped.
const [board, said, clear] = ["board", "said", "clear"].map((id) => document.getElementById(id));
const hint = said.textContent;
const partOf = (target) => target.closest?.("[data-cells]") ?? null;
const nameOf = (part) => part.getAttribute("aria-label") ?? part.dataset.whole ?? part.textContent;
const squares = new Map(all(".cell").map((square) => [square.dataset.cells, square]));
const KINDS = { bit: "Bits", variable: "Variables", constraint: "Constraints", vertex: "Vertices", edge: "Edges" };
const MOST_NAMED = 6;
let hovered = null;
let picked = null;
let keysInUse = false;

function light() {
  if (picked && (!picked.isConnected || picked.closest("[data-method][hidden]"))) picked = null;
  const part = hovered ?? picked;
  all(".lit, .picked").forEach((it) => it.classList.remove("lit", "picked"));
  picked?.classList.add("picked");
  clear.hidden = !picked;
  said.classList.toggle("hint", !part);
  said.textContent = part ? nameOf(part) : hint;
  if (!part) return;
  const isCell = part.matches(".cell");
  const cells = cellsOf(part).slice(0, squares.size ? undefined : 50);
  const tied = (cell) => (squares.size && !isCell ? [squares.get(cell)] : all(`#views [data-cells~="${cell}"]:not(tr)`));
  [part, ...cells.flatMap(tied)].forEach((it) => it?.classList.add("lit"));
  const origin = part.dataset.line ?? part.dataset.origin;
  if (part.dataset.line) all("[data-origin]").filter((it) => it.dataset.origin === origin).forEach((it) => it.classList.add("lit"));
  const line = all("[data-line]").find((it) => it.dataset.line === origin);
  line?.classList.add("lit");
  // On a phone the script is out of sight.
  if (line && line !== part) said.append(made("div", { className: "mono" }, `${origin}  ${line.lastChild.textContent.trim()}`));
  if (isCell) said.append(...Object.entries(KINDS).flatMap((kind) => standingFor(part, ...kind)));
}

const foldedAt = (list, square) => foldedOf(list).filter((member) => member.cells.includes(` ${square.dataset.cells} `));

// What stands for a cell, in words, since on a phone the lists are out of sight.
function standingFor(square, kind, title) {
  const lists = openLists(`[data-kind="${kind}"]`);
  if (!lists.length) return [];
  const names = lists.flatMap((list) => {
    const own = [...all(".lit", list).map(nameOf), ...foldedAt(list, square).map((it) => it.text)];
    // A constraint with no name of its own goes by its family's.
    return own.map((name) => (kind === "constraint" && !name.includes(": ") ? `${list.getAttribute("aria-label")}: ${name}` : name));
  });
  const more = names.length > MOST_NAMED ? `; and ${names.length - MOST_NAMED} more, in the lists` : "";
  const none = lists.some((list) => "cut" in list.dataset) ? "none among those that the page holds" : "none";
  return [made("div", {}, made("b", {}, `${title}: `), (names.slice(0, MOST_NAMED).join("; ") || none) + more)];
}

function scrollListsToLit() {
  for (const list of openLists()) {
    const first = list.querySelector(".lit");
    if (first) list.scrollTop = first.offsetTop - 5;
  }
}

// Scrolls the script to a line, and leaves the page where it is.
function scrollWithin(line) {
  if (line) line.parentNode.scrollTop = line.offsetTop - line.parentNode.clientHeight / 2;
}

// Scrolls an enlarged drawing, and nothing around it.
function centreOn(element) {
  const pane = element?.closest(".pane");
  if (!pane) return;
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  pane.scrollBy((inner.left + inner.right - outer.left - outer.right) / 2, (inner.top + inner.bottom - outer.top - outer.bottom) / 2);
}

function hover(part) {
  hovered = part;
  light();
  if (part?.matches(".cell") && !picked) scrollListsToLit();
}

function pick(part) {
  [picked, hovered] = [part === picked ? null : part, null];
  if (picked?.matches(".cell")) openLists().forEach((list) => unfold(list, foldedAt(list, part).slice(0, AT_ONCE)));
  light();
  if (picked?.matches(".cell")) scrollListsToLit();
  // A long script and its constraints scroll apart, so each brings the other into view.
  if (picked?.dataset.line) openLists(":has(.lit)")[0]?.scrollIntoView({ block: "nearest" });
  else if (picked?.dataset.origin) scrollWithin(document.querySelector("#script .lit"));
}

function moveFocus(event, part, group) {
  const stops = stopsOf(group);
  const columns = Number(group.dataset.columns ?? 1);
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  const to = { Home: 0, End: stops.length - 1 }[event.key] ?? stops.indexOf(part) + moves[event.key];
  if (Number.isNaN(to)) return;
  event.preventDefault();
  if (!stops[to]) return;
  setStop(group, stops[to]);
  stops[to].focus();
  hover(stops[to]);
}

function point(event) {
  // A swipe starts on something, and means nothing by it.
  if (event.pointerType !== "touch") hover(partOf(event.target));
}

// Browsers also report a resting mouse, when the page loads or scrolls under it.
// So what the keys have lit stays lit until the mouse moves.
document.addEventListener("pointerover", (event) => {
  if (!keysInUse) point(event);
});
document.addEventListener("pointermove", (event) => {
  if (!keysInUse || (event.movementX === 0 && event.movementY === 0)) return;
  keysInUse = false;
  point(event);
});
document.addEventListener("click", (event) => {
  const part = partOf(event.target);
  if (part && !part.matches("tr")) pick(part);
});
// Tab is the way from a picked cell to its lists, so it leaves a pick lit.
document.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && hover(picked ? null : partOf(event.target)));
document.addEventListener("keydown", (event) => {
  keysInUse = true;
  const part = partOf(event.target);
  if (event.key === "Escape") pick(null);
  if (!part) return;
  if (event.key === "Enter" || event.key === " ") {
    event.preventDefault();
    part.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  } else moveFocus(event, part, part.closest(".roving"));
});
clear.addEventListener("click", () => pick(null));

onClick("[data-zoom]", (button) => {
  const drawing = button.closest(".zoom").querySelector("svg");
  const width = drawing.getBoundingClientRect().width * Number(button.dataset.zoom);
  drawing.style.cssText = width ? `width: ${width}px; max-width: none; max-height: none` : "min-width: 0";
  centreOn(drawing.querySelector(".picked") ?? drawing.querySelector(".lit, .at") ?? drawing);
});
