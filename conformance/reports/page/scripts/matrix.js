// The matrix comes as HTML. This filters its rows, and opens a cell below its row.

const FIRST_ROWS = 30; // of each table, until the reader asks for all

const rowChoices = (filters) => Object.entries(filters).filter(([name]) => ROW_FIELDS.includes(name));
const isChosen = (row, chosen) => chosen.every(([name, value]) => row[name] === value);

// The template check does not count, because it tests neither an engine nor a parser.
function wasChecked(filters) {
  const chosen = rowChoices(filters);
  const checked = document.querySelectorAll("#matrix button.cell:not(.skip, [value=template])");
  return !chosen.length || [...checked].some((cell) => isChosen(cell.closest("tbody").dataset, chosen));
}

// The findings' filters for release, family and parser apply to the matrix too.
function filterRows() {
  const words = searchable($("row-search").value).split(/\s+/);
  const chosen = rowChoices(currentFilters());
  const hidesClean = $("hide-clean").checked;
  const isWanted = ({ dataset: row }) =>
    isChosen(row, chosen) &&
    words.every((word) => searchable(...ROW_FIELDS.map((name) => row[name]), models.get(row.family)).includes(word)) &&
    !(hidesClean && "clean" in row);
  const counts = [...document.querySelectorAll("#matrix table")].map((table) => showRows(table, isWanted));
  const only = chosen.length && `Only ${distinct(chosen.map(([, value]) => value)).join(", ")}, as chosen above.`;
  $("rows-found").textContent = [only, !counts.some(Boolean) && (hidesClean ? "No row matches." : "No row matches: this run did not check that.")].filter(Boolean).join(" ");
}

// Returns how many rows are wanted.
function showRows(table, isWanted) {
  const wanted = [...table.tBodies].filter(isWanted);
  const shown = new Set("whole" in table.dataset ? wanted : wanted.slice(0, FIRST_ROWS));
  for (const row of table.tBodies) row.classList.toggle("shown", shown.has(row));
  table.hidden = !wanted.length;
  table.tFoot.hidden = shown.size === wanted.length;
  table.tFoot.querySelector("button").textContent = `Show all ${counted(wanted.length, "row")}`;
  return wanted.length;
}

function showAllRows(button) {
  const table = button.closest("table");
  table.dataset.whole = "";
  filterRows();
  table.querySelectorAll(".shown")[FIRST_ROWS].querySelector("button").focus({ preventScroll: true });
}

function toggleCell(cell) {
  const open = document.querySelector("#matrix [aria-expanded=true]");
  const { top } = cell.getBoundingClientRect();
  document.querySelector("#matrix .panel")?.remove();
  if (open) open.ariaExpanded = "false";
  if (open !== cell) {
    cell.ariaExpanded = "true";
    cell.closest("tbody").append(panelRow(explainCell(cell)));
  }
  scrollBy(0, cell.getBoundingClientRect().top - top);
}

function explainCell(cell) {
  const { family, parser, engine } = cell.closest("tbody").dataset;
  const place = { engine, family, parser, check: cell.value };
  const isHere = (result) => Object.keys(place).every((name) => result[name] === place[name]);
  const found = [...matching(place)].map(([finding, results]) => {
    const href = `#${new URLSearchParams({ ...place, failure: identity(results[0]) })}`;
    const link = element("a", { id: `cell-finding-${finding.number}`, href }, prose(finding.title));
    const outcomes = [...Map.groupBy(results, (result) => result.outcome)];
    return [joined(outcomes.map(([outcome, group]) => badge(outcome, String(group.length))), " "), link];
  });
  const skipped = [...Map.groupBy(data.skips.map(unpackResult).filter(isHere), (r) => r.message)].map(([reason, group]) => {
    const names = distinct(group.map((result) => result.name + via(result))).join(", ");
    return [badge("skip", String(group.length)), folded(reason || "no reason is given", small(names))];
  });
  const rule = rules.get(cell.value);
  return [
    element("p", {}, element("b", {}, cell.ariaLabel), rule && `. It passes when: ${rule}.`),
    Object.assign(factList([...found, ...skipped]), { className: "tally" }),
  ];
}
