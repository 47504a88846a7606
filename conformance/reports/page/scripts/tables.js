// What the table of findings and the matrix share. Their layout is in tables.css.

const HEADING_REM = 19;
const COLUMN_REM = 3.75;
const FEWEST_COLUMNS = 7;

// A row that spans its table, for what a cell or a finding opens.
function panelRow(...children) {
  return element("tr", { className: "panel" }, element("td", {}, children));
}

// Where the columns do not fit side by side, each row wraps and each cell shows its column's name.
function fitTables() {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const room = document.querySelector("main").clientWidth / rem;
  for (const table of document.querySelectorAll("main table.card")) {
    const columns = Math.max(table.tHead.querySelectorAll(".column").length, FEWEST_COLUMNS);
    table.classList.toggle("stacked", room < HEADING_REM + COLUMN_REM * columns);
  }
}
