// A finding's status in a release: the release has the bug, passes, or was not checked.

// The results by which releases are judged: those that the reader chose, in whichever release.
function comparedResults(finding, filters) {
  return matching({ ...filters, engine: "", outcome: "" }, [finding]).get(finding) ?? finding.results;
}

// A check that fails in several releases counts once.
function distinctChecks(results) {
  const name = (r) => [r.parser, r.family, r.name, r.check, r.backend, r.api].join("|");
  return [...new Map(results.map((result) => [name(result), result])).values()];
}

function releaseStatus(checks, engine) {
  const index = releases.get(product(engine)).indexOf(engine);
  const counts = { has: 0, passes: 0, other: 0, unchecked: 0 };
  for (const { statuses } of checks) counts[statuses.split(" ")[index]]++;
  const { has, passes, other: otherFaults, unchecked } = counts;
  const breakdown = [
    has && `${counted(has, "result")} with the bug`,
    passes && `${passes} passed`,
    otherFaults && `${otherFaults} with another fault, which may hide this one`,
    unchecked && `${unchecked} not run`,
  ].filter(Boolean);
  const title = `${engine}, on the cases that show this bug in any release: ${breakdown.join(", ") || "not run"}.`;
  if (has) return { kind: "has", words: "has it", title };
  if (!passes && !otherFaults) return { kind: "unchecked", words: "not checked", title };
  if (!passes && !unchecked) return { kind: "other", words: "other fault", title };
  // A few passes say little where most cases were not run, or broke for another reason.
  if (passes < otherFaults + unchecked) return { kind: "unchecked", words: "cannot tell", title };
  if (!otherFaults && !unchecked) return { kind: "passes", words: "passes", title };
  return { kind: otherFaults ? "other" : "partly", words: "not seen", title };
}

function releaseStatusCell(finding, checks, engine) {
  const { kind, words, title } = releaseStatus(checks, engine);
  const tones = { has: severity(finding), passes: "pass", partly: "pass", other: "warn", unchecked: "skip" };
  const button = element(
    "button",
    { type: "button", className: `cell explains ${tones[kind]} ${kind}`, title },
    element("span", { className: "own-name" }, `${version(engine)} `),
    element("span", {}, kind === "has" || kind === "passes" ? mark(tones[kind]) : "", words),
  );
  return element("td", { className: "column" }, button);
}

const severity = ({ standing }) => (standing === "strict" ? "warn" : standing);
const version = (engine) => engine.slice(engine.indexOf(" ") + 1);
const releasesOf = (finding) => releases.get(product(finding.engine)) ?? [];

const releaseHeadings = (engines) =>
  engines.map((engine) => element("th", { scope: "col", className: "column" }, version(engine)));

// For an operator: the release status for each family, parser and API. Nothing if there is one.
function settingsTable(finding) {
  const engines = releasesOf(finding);
  const settings = Map.groupBy(distinctChecks(finding.results), (r) => [r.family, r.parser, r.api].join(" "));
  if (!engines.length || settings.size < 2) return null;
  const row = (checks) => {
    const [{ family, parser, api }] = checks;
    const name = [element("b", {}, family), ` ${parser} `, small(api)];
    const cells = engines.map((engine) => releaseStatusCell(finding, checks, engine));
    return element("tr", {}, element("th", { scope: "row" }, name), cells);
  };
  const corner = element("th", { scope: "col" }, "family · parser · API");
  const table = element(
    "table",
    { className: "settings" },
    element("thead", {}, element("tr", {}, corner, releaseHeadings(engines))),
    element("tbody", {}, distinct(settings.keys()).map((name) => row(settings.get(name)))),
  );
  return folded("Each family and API, release by release", table);
}
