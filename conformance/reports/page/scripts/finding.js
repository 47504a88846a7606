// One finding, opened: first what an operator needs, then the failures for a developer.

const NAMED = 8; // families or parsers to show; the rest are collapsed

function buildFinding(finding, results, selected) {
  return element(
    "div",
    { id: "detail" },
    factList(findingFacts(finding, results)),
    settingsTable(finding),
    element("div", { className: "panes" }, resultList(results, selected), buildFailure(selected)),
  );
}

function findingFacts(finding, results) {
  const all = (name) => {
    const values = distinct(finding.results.map((result) => result[name]));
    const [first, rest] = [values.slice(0, NAMED).join(", "), values.slice(NAMED)];
    return rest.length ? [first, folded(`and ${rest.length} more`, rest.join(", "))] : first;
  };
  const address = `#${new URLSearchParams({ finding: finding.id })}`;
  const link = element("a", { id: "finding-link", href: address }, "Link to this finding");
  return [
    ["cause", prose(finding.cause)],
    ["last confirmed on", finding.lastConfirmed],
    [term("fixed in"), finding.fixState && prose(fixOf(finding, results).sentence)],
    ["workaround", prose(finding.workaround)],
    ["reported in", joined(finding.refs.map(reference), ", ")],
    [term("family", "families"), all("family")],
    [term("parser", "parsers"), all("parser")],
    [term("api", "APIs"), all("api")],
    [term("backend", "backends"), finding.results.every((result) => result.backend) && all("backend")],
    [term("id"), [code(finding.id), " · ", link]],
  ];
}

function resultList(results, selected) {
  const varies = (name) => results.some((result) => result[name] !== results[0][name]);
  const names = ["engine", "family", "parser"].filter(varies);
  const link = (result) => {
    const place = [...new Set(names.map((name) => result[name])), checkName(result)].join(" · ");
    const href = linkTo({ failure: identity(result) });
    const id = `result-${result.finding.results.indexOf(result)}`;
    const note = stillFails(result) && [" · ", element("b", {}, "fails after the fix too")];
    return element("a", { id, href, result }, result.name, " ", small(place, note));
  };
  const total = selected.finding.results.length;
  const count = counted(total, "result");
  return element(
    "nav",
    { ariaLabel: "Results of this finding" },
    element("h4", {}, results.length < total ? `${results.length} of ${count}` : count),
    element("div", { id: "results" }, paged(results, link, selected)),
  );
}

// Returns false if the result is not in the list. The caller must then rebuild the finding.
function selectResult(result) {
  const link = [...($("results")?.children ?? [])].find((node) => node.result === result);
  if (!link) return false;
  const before = $("results").querySelector("[aria-current]");
  if (before && before !== link) $("failure").replaceWith(buildFailure(result));
  before?.removeAttribute("aria-current");
  link.ariaCurrent = "true";
  reveal(link, $("results"));
  return true;
}

// Unlike scrollIntoView, this leaves the page itself where it is.
function reveal(node, pane) {
  const top = node.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (top < 0 || top > pane.clientHeight - node.offsetHeight) {
    pane.scrollTop += top - pane.clientHeight / 2;
  }
}
