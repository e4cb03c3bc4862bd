// Keeps the filters and the order of the files in the address, and the place in the history.
const boxes = [...document.querySelectorAll("header input")];
const [heads, ...rows] = document.querySelectorAll("#files tr");
const query = () => new URLSearchParams(location.search);

function show() {
  const shown = query().get("show")?.split(" ");
  for (const box of boxes) box.checked = shown?.includes(box.name) ?? box.defaultChecked;
  const column = [...heads.cells].findIndex((it) => it.dataset.sort === query().get("sort"));
  const key = (row) => row.cells[column]?.dataset.key ?? "";
  const order = (a, b) => key(a) - key(b) || (column ? 0 : key(a).localeCompare(key(b)));
  heads.after(...rows.toSorted(order));
  for (const head of heads.cells) head.classList.toggle("sorted", head.cellIndex === column);
}

function choose(name, value) {
  const chosen = query();
  chosen.set(name, value);
  history.replaceState(history.state, "", `?${chosen}${location.hash}`);
  show();
}

for (const box of boxes) {
  box.onchange = () => choose("show", boxes.flatMap((it) => (it.checked ? it.name : [])).join(" "));
}
for (const head of heads.cells) head.onclick = () => choose("sort", head.dataset.sort);
// The browser goes back to a place before the section that has it is shown again.
addEventListener("click", () => history.replaceState(scrollY, ""));
addEventListener("hashchange", () => {
  show();
  if (history.state !== null) scrollTo(0, history.state);
});
show();
