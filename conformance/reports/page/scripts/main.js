// Event handlers, and start-up.

function show() {
  showFindings(currentAddress());
  filterRows();
}

function go(address, entry) {
  record(address, entry);
  show();
}

// Shows what the address names, as when a link is followed from elsewhere.
function scrollToAddress() {
  const address = currentAddress();
  const section = $(address.get("at"));
  if (section) return jumpTo(section);
  if (!address.size || !findings.length) return;
  const title = view.selected && $(`finding-${view.selected.finding.number}`);
  if (!title) return jumpTo($("findings"));
  jumpTo(title.closest("tbody"), title);
  if (address.has("failure")) $("failure").scrollIntoView({ block: "nearest" });
}

// Following a link inside the page rebuilds the tables, so keep the link at the same position.
function follow(link) {
  const place = placeOf(link);
  const section = new URLSearchParams(link.hash.slice(1)).get("at");
  if (section) {
    record(linkTo({ ...Object.fromEntries(currentAddress()), at: section }), { from: link });
    return scrollToAddress();
  }
  go(link.hash, { from: link });
  if (link.closest("#matrix, .audit")) scrollToAddress();
  else returnTo(place);
}

function onClick(event) {
  const target = event.target.closest("a[href^='#'], .term, .explains, #matrix button.cell");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (target.matches("a")) follow(target);
  else if (target.matches(".term, .explains")) explain(target);
  else toggleCell(target);
}

function onHistory() {
  show();
  if (history.state?.place) returnTo(history.state.place);
  else scrollToAddress();
}

// In the results of a finding, an arrow key opens the next one. Among findings it moves the focus.
function moveInList({ key, target, shiftKey }) {
  const list = ["#results > :is(a, .more)", ".finding h3 a, #finding-tables .panel > td > .more"].find((one) => target.matches(one));
  if (!list || shiftKey) return false;
  const items = [...document.querySelectorAll(list)];
  const at = items.indexOf(target);
  const index = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[key];
  if (index === undefined) return false;
  const next = items[index];
  if (next?.result) go(next.hash, { streak: "arrows" });
  next?.focus({ preventScroll: Boolean(next.result) });
  return true;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (moveInList(event)) return event.preventDefault();
  const shown = tablesOf(view.found).flat();
  const step = { j: 1, k: -1 }[event.key];
  const next = step && shown[shown.indexOf(view.selected?.finding) + step];
  if (next) {
    go(linkTo({ finding: next.id }), { streak: "keys" });
    scrollToAddress();
  } else if (event.key === "/" && findings.length) {
    event.preventDefault();
    form.elements.q.focus();
  }
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  $("theme").textContent = dark ? "Light theme" : "Dark theme";
  $("theme").onclick = () => setTheme(!dark);
}

form.oninput = ({ target }) => go(linkTo({}), { streak: target.name === "q" && "typing" });
form.onsubmit = (event) => event.preventDefault();
$("clear").onclick = () => {
  go("#");
  $("findings").focus({ preventScroll: true });
};
$("unfold").onclick = () => ($("unfold").ariaExpanded = String($("unfold").ariaExpanded !== "true"));
$("row-search").oninput = $("hide-clean").oninput = filterRows;
for (const button of document.querySelectorAll("#matrix .more")) button.onclick = () => showAllRows(button);
addEventListener("click", onClick);
addEventListener("keydown", onKey);
addEventListener("popstate", onHistory);
addEventListener("resize", fitTables);
addEventListener("pagehide", () => remember());
history.scrollRestoration = "manual";

setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
offerChoices();
// Say that a linked failure is gone, even in a report with no findings.
if (["failure", "finding"].some((name) => currentAddress().has(name))) $("findings").hidden = false;
onHistory();
