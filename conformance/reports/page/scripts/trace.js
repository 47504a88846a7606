// The calls that the parser or the backend got, one to a row.
// They are neither numbered nor counted, because one row may stand for many that were left out.

const STEPS_BEFORE = 8; // shown before the first mistake; the rest are folded
const STEPS_AFTER = 2;

function buildTrace(trace) {
  const found = trace.findIndex((step) => step.mistake);
  const wrong = found < 0 ? trace.length : found;
  const [start, end] = [Math.max(wrong - STEPS_BEFORE, 0), wrong + 1 + STEPS_AFTER];
  const list = (from, to) => element("ul", {}, trace.slice(from, to).map(buildStep));
  return element(
    "div",
    { className: "trace" },
    element("h4", {}, term("trace", "Step by step")),
    start > 0 && folded("Earlier calls", list(0, start)),
    list(start, end),
    end < trace.length && folded("Later calls", list(end, trace.length)),
  );
}

function buildStep({ method, text, ids, returned, mistake }) {
  const given = [small(method), " ", text && element("code", { className: "given" }, text), " ", ids && small(`[${ids}]`)];
  return element(
    "li",
    { className: mistake ? "wrong" : "" },
    element("div", {}, element("span", {}, given), element("span", {}, returned && ["→ ", code(returned)])),
    mistake && element("p", {}, mark("fail"), prose(mistake)),
  );
}
