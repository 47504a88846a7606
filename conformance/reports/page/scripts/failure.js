// One failure: the evidence, and then the next step.

const SPLIT_START = /^(as unstreamed: )?(?=(reasoning|content) (‹|nothing))/;

const isSplit = ({ expected, got }) => SPLIT_START.test(expected) && SPLIT_START.test(got);

// The expected and actual texts of a wrong split. Each is highlighted from the first difference
// to the end of the reasoning or content that it is in.
function withFirstDifference(evidence) {
  const { expected, got } = evidence;
  if (!isSplit(evidence)) return [expected, got];
  const [lead, , firstField] = expected.match(SPLIT_START);
  // A case may expect only the content. Then the reasoning that was received is not compared.
  const notCompared = got.startsWith(firstField) ? "" : (got.match(/^.*?(›|nothing), (?=content )/s)?.[0] ?? "");
  const [wanted, seen] = [[...expected.slice(lead.length)], [...got.slice(notCompared.length)]];
  const at = wanted.findIndex((letter, index) => letter !== seen[index]);
  if (at < 0) return [expected, got];
  const marked = (letters) => {
    const [, differs, rest] = letters.slice(at).join("").match(/^(nothing|[^›]*›?)(.*)$/s);
    const title = "They first differ here";
    return [letters.slice(0, at).join(""), element("mark", { title }, differs), rest];
  };
  return [[lead, marked(wanted)], [notCompared, marked(seen)]];
}

function buildFailure(result) {
  const evidence = result.evidence && unpackEvidence(result.evidence);
  const facts = cases.get(`${result.family}/${result.name}`);
  const prompt = evidence?.tail && promptExcerpt(facts, evidence.tail);
  const [expected, got] = evidence ? withFirstDifference(evidence) : [];
  const rule = rules.get(result.check);
  const report = element("pre", { id: "report", tabIndex: 0 }, bugReport(result));
  return element(
    "article",
    { id: "failure" },
    failureHeading(result, report),
    evidence?.tokens.length && buildStrip(evidence, prompt),
    factList([
      ["grammar", evidence?.grammar && element("code", { className: "grammar" }, evidence.grammar)],
      ["expected", expected],
      ["got", got],
      ["message", !evidence && result.message],
      ["prompt", !evidence?.tokens.length && code(prompt)],
      [term("fixed in"), result.finding.fixState === "fixed" && prose(result.fix)],
      ["next step", prose(result.nextStep)],
      ["advice", prose(evidence?.advice)],
      [term("check"), [checkName(result), rule && small(` passes when: ${rule}`)]],
      ["why this case", prose(result.why)],
      ["see also", joined(result.refs.split(" ").filter(Boolean).map(reference), ", ")],
      ["known because", result.known],
      ["case file", code(result.source)],
      ["serve it with", command(result.served)],
      ["repeat it", result.command && [command(result.command), small(prose(result.commandNeeds))]],
    ]),
    evidence?.trace.length && buildTrace(evidence.trace),
    folded("Read the bug report", report),
    facts && wholePrompt(facts, evidence?.tail ?? ""),
    result.request &&
      folded(["The request ", code(result.route)], element("pre", { tabIndex: 0 }, result.request)),
  );
}

function failureHeading(result, report) {
  const isExample = result === result.finding.results[0];
  const address = `#${new URLSearchParams({ failure: identity(result) })}`;
  return element(
    "div",
    {},
    element(
      "div",
      { className: "bar" },
      element("h4", {}, effect(result), isExample && [" ", small("the smallest example")]),
      element("a", { id: "failure-link", href: address }, "Link to this failure"),
      copyButton("Copy the bug report", report),
    ),
    element(
      "p",
      {},
      badge(result.outcome, data.outcomes[result.outcome]),
      ` ${result.parser}${inEngine(result)} on ${result.model || result.family}, `,
      [term("case"), " ", code(result.name)],
    ),
  );
}
