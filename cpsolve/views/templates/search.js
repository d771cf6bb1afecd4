// The search box keeps in view only the members that have its text, and goes from one to the next.
const box = document.querySelector("#search input");
const MOST_UNFOLDED = 100; // of one list, by a search
const plain = (text) => (text ?? "").toLowerCase().replaceAll(/\s/g, "");
let found = []; // under every method, open or not
let reached = null;

function sift() {
  const wanted = plain(box?.value);
  const has = (...texts) => texts.some((text) => plain(text).includes(wanted));
  let leftFolded = 0;
  for (const list of all(".fold .parts")) {
    const title = list.getAttribute("aria-label");
    const more = wanted ? foldedOf(list).filter((member) => has(member.text, member.whole, title)) : [];
    if (wanted || !list.closest("[hidden]")) unfold(list, more.slice(0, MOST_UNFOLDED));
    for (const item of list.children) item.hidden = !has(item.textContent, item.dataset.whole, title);
    leftFolded += Math.max(more.length - MOST_UNFOLDED, 0);
    setStop(list);
  }
  found = wanted ? all(".fold .parts li:not([hidden])") : [];
  if (!box) return;
  const place = found.includes(reached) ? `${counted(found.indexOf(reached) + 1)} of ` : "";
  box.nextElementSibling.textContent = wanted && `${place}${counted(found.length + leftFolded)} found`;
}

function reach(item) {
  reached?.classList.remove("reached");
  reached = item ?? null;
  const closed = item?.closest("[data-method][hidden]");
  if (closed) openTab(document.querySelector(`[data-opens="${CSS.escape(closed.id)}"]`));
  item?.classList.add("reached");
  item?.scrollIntoView({ block: "center" });
  sift();
}

box?.addEventListener("input", () => {
  sift();
  reach(found.find((item) => !item.closest("[hidden]")) ?? found[0]);
});
box?.addEventListener("keydown", (event) => {
  if (event.key === "Enter") reach(found.at((found.indexOf(reached) + (event.shiftKey ? -1 : 1)) % found.length));
});
