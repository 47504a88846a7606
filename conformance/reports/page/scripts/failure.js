// One failure: the evidence, and then the next step.

const SIDES = /^(as unstreamed: )?(?=(reasoning|content) (‹|nothing))/;

const isSplit = ({ expected, got }) => SIDES.test(expected) && SIDES.test(got);

// Both texts of a wrong split, each marked from where they first differ to the end of that side.
function withFirstDifference(evidence) {
  const { expected, got } = evidence;
  if (!isSplit(evidence)) return [expected, got];
  const [lead, , firstSide] = expected.match(SIDES);
  // A case may leave the reasoning open, and expect only the content.
  const unasked = got.startsWith(firstSide) ? "" : (got.match(/^.*?(›|nothing), (?=content )/s)?.[0] ?? "");
  const [wanted, seen] = [[...expected.slice(lead.length)], [...got.slice(unasked.length)]];
  const at = wanted.findIndex((letter, index) => letter !== seen[index]);
  if (at < 0) return [expected, got];
  const marked = (letters) => {
    const [, differs, rest] = letters.slice(at).join("").match(/^(nothing|[^›]*›?)(.*)$/s);
    const title = "They first differ here";
    return [letters.slice(0, at).join(""), element("mark", { title }, differs), rest];
  };
  return [[lead, marked(wanted)], [unasked, marked(seen)]];
}

function buildFailure(result) {
  const evidence = result.evidence && unpackEvidence(result.evidence);
  const facts = cases.get(`${result.family}/${result.name}`);
  const prompt = evidence?.tail && promptExcerpt(facts, evidence.tail);
  const [expected, got] = evidence ? withFirstDifference(evidence) : [];
  const rule = rules.get(result.check);
  return element(
    "article",
    { id: "failure" },
    failureHeading(result),
    evidence?.tokens.length && buildStrip(evidence, prompt),
    factList([
      ["expected", expected],
      ["got", got],
      ["message", !evidence && result.message],
      ["prompt", !evidence?.tokens.length && code(prompt)],
      ["advice", prose(evidence?.advice)],
      [term("check"), [checkName(result), rule && small(` holds when: ${rule}`)]],
      ["why this case", prose(result.why)],
      ["see also", joined(result.refs.split(" ").filter(Boolean).map(reference), ", ")],
      ["known because", result.known],
      ["case file", code(result.source)],
      ["serve it with", command(result.served)],
      ["repeat it", command(result.command)],
    ]),
    facts && wholePrompt(facts, evidence?.tail ?? ""),
    result.request &&
      folded(["The request ", code(result.route)], element("pre", { tabIndex: 0 }, result.request)),
  );
}

function failureHeading(result) {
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
    ),
    element(
      "p",
      {},
      badge(result.outcome, data.outcomes[result.outcome]),
      ` ${result.parser}${inEngine(result)} on ${result.family}, `,
      [term("case"), " ", code(result.name)],
    ),
  );
}
