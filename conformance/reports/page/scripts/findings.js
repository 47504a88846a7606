// The tables of findings against releases: one for each product. A finding opens in its place.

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
  const groups = byProduct(found);
  $("finding-tables").replaceChildren(...groups.map((own) => findingTable(own, filters)));
  $("products").replaceChildren(...(groups.length > 1 ? groups.map(productLink) : []));
  fitTables();
  if (selected) selectResult(selected);
}

function describeMatches(found, filters) {
  if (!found.size) return wasChecked(filters) ? "No finding matches." : "This run did not check that.";
  const results = [...found.values()].reduce((sum, own) => sum + own.length, 0);
  const all = counted(findings.length, "finding");
  const some = Object.keys(filters).length ? `${found.size} of ${all}` : all;
  const excused = found.size - [...found.keys()].filter(failsTheRun).length;
  const rest = excused ? ` ${excused} of them ${excused === 1 ? "does" : "do"} not fail the run.` : "";
  return `${some}, from ${counted(results, "result")}.${rest}`;
}

const failsTheRun = (finding) => severity(finding) === "fail";

// What a link names is added to `found` if the filters leave it out. A lone finding opens itself.
function select(address, found) {
  const [failure, id] = [address.get("failure"), address.get("finding")];
  if (!failure && !id) {
    const main = [...found.keys()].filter((finding) => found.size === 1 || failsTheRun(finding));
    return { selected: main.length === 1 && id === null ? found.get(main[0])[0] : null };
  }
  const finding = findings.find((own) => own.id === id);
  const selected = failure
    ? findings.flatMap((own) => own.results).find((result) => identity(result) === failure)
    : (found.get(finding) ?? finding?.results)?.[0];
  if (!selected) return { note: `The linked ${failure ? "failure" : "finding"} is not in this report.` };
  const own = found.get(selected.finding) ?? [];
  if (own.includes(selected)) return { selected };
  found.set(selected.finding, [selected, ...own]);
  return { selected, note: "What the link names is shown too, though the filters leave it out." };
}

function byProduct(found) {
  const shown = findings.filter((finding) => found.has(finding));
  return [...Map.groupBy(shown, (finding) => product(finding.engine)).values()];
}

const productName = ([{ engine }]) => (engine === "builtin" ? "parser classes" : product(engine));

function productLink(own) {
  const name = productName(own);
  const href = `#${new URLSearchParams({ at: `of-${name}` })}`;
  return element("a", { id: `to-${name}`, href }, `${name} (${own.length})`);
}

function findingTable(own, filters) {
  const engines = releasesOf(own);
  const heading = element(
    "tr",
    {},
    element("th", { scope: "col" }, productName(own)),
    releaseHeadings(engines),
    engines.length && element("th", { scope: "col", className: "column fix" }, term("fixed in")),
  );
  const build = (finding) => findingRows(finding, engines, filters);
  const wrap = (button) => element("tbody", {}, panelRow(button));
  const rows = paged(own, build, view.selected?.finding, wrap);
  const table = { id: `of-${productName(own)}`, className: "card", tabIndex: -1 };
  return element("table", table, element("thead", {}, heading), rows);
}

function findingRows(finding, engines, filters) {
  const isOpen = view.selected?.finding === finding;
  const results = view.found.get(finding);
  const settings = settingsOf(finding, filters);
  const row = element(
    "tr",
    {},
    element("th", { scope: "row" }, findingTitle(finding, isOpen), findingTags(finding, results)),
    engines.map((engine) => standingCell(finding, settings, engine)),
    engines.length && fixCell(finding),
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

function findingTags(finding, results) {
  const tags = { new: finding.isNew, rare: finding.rare, warning: finding.advisory, known: finding.known };
  const some = (name, plural) => {
    const values = distinct(results.map((result) => result[name]));
    return values.length > 3 ? `${values.length} ${plural}` : values.join(", ");
  };
  const families = some("family", "families");
  const where = finding.engine === "builtin" ? `${some("parser", "parsers")} on ${families}` : families;
  const facts = [where, some("api", "APIs"), counted(results.length, "result")];
  return element(
    "p",
    { className: "tags" },
    Object.keys(tags).map((name) => tags[name] && [term(name, name, `tag explains ${name}`), " "]),
    joined([...facts, ...finding.refs.slice(0, 1).map(reference)], " · "),
  );
}

function fixCell({ fixedIn }) {
  const words = [element("span", { className: "own-name" }, "fixed in "), element("b", {}, fixedIn)];
  return element("td", { className: "column fix" }, fixedIn && words);
}
