// The tables of findings against releases: one for each standing and product.
// A finding expands below its row.

// How each standing is counted. The headline counts only the first.
const STANDINGS = {
  fail: (count) => counted(count, "finding"),
  strict: (count) => `${counted(count, "finding")} that would fail only with --strict`,
  known: (count) => counted(count, "known finding"),
  warn: (count) => counted(count, "warning"),
};

let view = { filters: null, found: new Map(), selected: null };

function showFindings(address) {
  setFilters(address);
  const filters = currentFilters();
  const found = matching(filters);
  const summary = describeMatches(found, filters);
  const { selected, note } = select(address, found);
  $("found").textContent = [summary, note].filter(Boolean).join(" ");
  const before = view;
  view = { filters: JSON.stringify(filters), found, selected };
  const isSame = before.filters === view.filters && before.selected?.finding === selected?.finding;
  if (isSame && selected && selectResult(selected)) return;
  const groups = tablesOf(found);
  $("found").classList.toggle("none", !found.size);
  $("finding-tables").replaceChildren(...groups.map((group) => findingTable(group, filters)));
  const products = [...Map.groupBy(groups, productName).values()];
  $("products").replaceChildren(...(products.length > 1 ? products.map(productLink) : []));
  fitTables();
  if (selected) selectResult(selected);
}

function describeMatches(found, filters) {
  const isFiltered = Object.keys(filters).length > 0;
  if (!found.size) return isFiltered ? describeNoMatch(filters) : "";
  const count = (list, standing) => list.filter((finding) => finding.standing === standing).length;
  const parts = Object.entries(STANDINGS).map(([standing, words]) => {
    const [shown, all] = [count([...found.keys()], standing), count(findings, standing)];
    return all && (isFiltered ? `${shown} of ${words(all)}` : words(all));
  });
  return `${parts.filter(Boolean).join("; ")}.`;
}

function describeNoMatch(filters) {
  if (!wasChecked(filters)) return "This run did not check that.";
  return "Nothing matches. That is not an all-clear: only failures are searched, and the run may not have checked what you look for.";
}

const failsTheRun = (finding) => finding.standing === "fail";

// Chooses the result to open. A linked result is added to `found` if the filters hide it.
// With no link, a finding is opened if it is the only one, or the only one that fails the run.
function select(address, found) {
  const [failure, id] = [address.get("failure"), address.get("finding")];
  if (!failure && !id) {
    const main = [...found.keys()].filter((finding) => found.size === 1 || failsTheRun(finding));
    return { selected: main.length === 1 && id === null ? found.get(main[0])[0] : null };
  }
  const finding = findings.find((each) => each.id === id);
  const selected = failure
    ? findings.flatMap((each) => each.results).find((result) => identity(result) === failure)
    : (found.get(finding) ?? finding?.results)?.[0];
  if (!selected) return { note: `The linked ${failure ? "failure" : "finding"} is not in this report.` };
  const group = found.get(selected.finding) ?? [];
  if (group.includes(selected)) return { selected };
  found.set(selected.finding, [selected, ...group]);
  return { selected, note: "The linked result is shown too, though the filters leave it out." };
}

// The findings of each table, in the page's order.
function tablesOf(found) {
  return Object.keys(STANDINGS).flatMap((standing) => {
    const shown = findings.filter((finding) => found.has(finding) && finding.standing === standing);
    return [...Map.groupBy(shown, (finding) => product(finding.engine)).values()];
  });
}

const productName = ([{ engine }]) => (engine === data.builtin ? "parser classes" : product(engine));
const tableId = (group) => `of-${productName(group)}${failsTheRun(group[0]) ? "" : `-${group[0].standing}`}`;

function productLink([first]) {
  const href = `#${new URLSearchParams({ at: tableId(first) })}`;
  return element("a", { id: `to-${productName(first)}`, href }, productName(first));
}

function findingTable(group, filters) {
  const [{ standing }] = group;
  const engines = releasesOf(group[0]);
  const heading = element(
    "tr",
    {},
    element("th", { scope: "col" }, `${productName(group)}: ${STANDINGS[standing](group.length)}`),
    releaseHeadings(engines),
    engines.length && element("th", { scope: "col", className: "column fix" }, term("fixed in")),
  );
  const build = (finding) => findingRows(finding, engines, filters);
  const wrap = (button) => element("tbody", {}, panelRow(button));
  const rows = paged(group, build, view.selected?.finding, wrap);
  const table = { id: tableId(group), className: `card standing-${standing}`, tabIndex: -1 };
  return element("table", table, element("thead", {}, heading), rows);
}

function findingRows(finding, engines, filters) {
  const isOpen = view.selected?.finding === finding;
  const results = view.found.get(finding);
  const checks = distinctChecks(comparedResults(finding, filters));
  const about = [findingTitle(finding, isOpen), whomItAffects(finding), findingTags(finding, results)];
  const row = element(
    "tr",
    {},
    element("th", { scope: "row" }, about),
    engines.map((engine) => releaseStatusCell(finding, checks, engine)),
    engines.length && fixCell(finding, results),
  );
  const panel = isOpen && panelRow(buildFinding(finding, results, view.selected));
  return element("tbody", { className: isOpen ? "finding open" : "finding" }, row, panel);
}

function findingTitle(finding, isOpen) {
  const link = {
    id: `finding-${finding.number}`,
    href: linkTo({ finding: isOpen ? "" : finding.id }),
    ariaExpanded: String(isOpen),
  };
  return element("h3", { className: severity(finding) }, element("a", link, prose(finding.title)));
}

// A file from an older release does not say whom a finding affects.
function whomItAffects({ affects, affected }) {
  if (!affects) return null;
  const tag = term(affects, AFFECTS[affects], `tag explains ${affects}`);
  return element("p", { className: "affected" }, tag, " ", prose(affected));
}

function findingTags(finding, results) {
  const { isNew, rare, affects, standing } = finding;
  const tags = { new: isNew, rare: rare && !affects, warning: standing === "warn", known: standing === "known" };
  const some = (name, plural) => {
    const values = distinct(results.map((result) => result[name]));
    return values.length > 3 ? `${values.length} ${plural}` : values.join(", ");
  };
  const families = some("family", "families");
  const where = finding.engine === data.builtin ? `${some("parser", "parsers")} on ${families}` : families;
  const facts = [where, some("api", "APIs"), counted(results.length, "result")];
  return element(
    "p",
    { className: "tags" },
    Object.keys(tags).map((name) => tags[name] && [term(name, name, `tag explains ${name}`), " "]),
    joined([...facts, ...finding.refs.slice(0, 1).map(reference)], " · "),
  );
}
