// The lists of a model's parts. Most of a long list is data, and joins the page when it is wanted.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const cellsOf = (element) => element.dataset.cells.split(" ").filter(Boolean);
const dataIn = (element) => JSON.parse(element.querySelector(":scope > script")?.textContent ?? "[]");
const counted = (count) => count.toLocaleString("en");
const AT_ONCE = 1000; // members that one press unfolds

function made(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function onClick(selector, act) {
  all(selector).forEach((button) => button.addEventListener("click", () => act(button, button.closest("[data-method]"))));
}

// The members of a list that are not on the page yet. They are read when they are first asked for.
function foldedOf(list) {
  list.folded ??= dataIn(list.parentNode).map(([text, cells, chosen, origin, whole], place) => (
    { text, cells: ` ${cells} `, chosen, origin, whole, place }));
  return list.folded;
}

function unfold(list, members) {
  if (members.length) {
    const leaving = new Set(members);
    const later = all("[data-place]", list);
    list.folded = foldedOf(list).filter((member) => !leaving.has(member));
    for (const { text, cells, chosen, origin, whole, place } of members) {
      const item = made("li", { className: chosen ? "chosen" : "", tabIndex: -1 }, text);
      Object.assign(item.dataset, { cells: cells.trim(), place }, origin && { origin }, whole && { whole });
      while (later.length && Number(later[0].dataset.place) < place) later.shift();
      list.insertBefore(item, later[0] ?? null);
    }
  }
  const button = list.parentNode.querySelector(":scope > [data-unfolds]");
  const left = button ? foldedOf(list).length : 0;
  if (!button) return;
  button.hidden = !left;
  button.textContent = left > AT_ONCE ? `Show ${counted(AT_ONCE)} of the other ${counted(left)}` : `Show the other ${counted(left)}`;
}

const openLists = (selector = "") => all(`.fold .parts${selector}`).filter((list) => !list.closest("[hidden]"));

onClick("[data-unfolds]", (button) => {
  const list = button.parentNode.querySelector(".parts");
  const members = foldedOf(list).slice(0, AT_ONCE);
  unfold(list, members);
  list.scrollTop = list.querySelector(`[data-place="${members[0].place}"]`).offsetTop - 5;
  sift();
});

// Each list, graph or board is one stop for Tab, and the keys move within it.
const stopsOf = (group) => [...all(".vertex", group), ...all("[data-cells]:not(.vertex, [hidden])", group)];

function setStop(group, stop = stopsOf(group)[0]) {
  all('[tabindex="0"]', group).forEach((part) => part.setAttribute("tabindex", -1));
  stop?.setAttribute("tabindex", 0);
}

all(".roving").forEach((group) => setStop(group));
