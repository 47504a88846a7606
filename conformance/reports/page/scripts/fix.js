// "Fixed in", as far as it holds for the results that are shown. fix_status.py judges each one.

const NO_FIX = { unfixed: "not fixed", unknown: "unknown", "no-bug": "needs a flag" };

const stillFails = (result) => result.fixState === "still-fails";

function fixOf(finding, results) {
  const { fixState, fix } = finding;
  if (fixState !== "fixed") return { words: NO_FIX[fixState], tone: "skip", sentence: fix };
  const left = results.filter(stillFails).length;
  if (!left) return { words: fix, tone: "pass", sentence: fix };
  const all = left === results.length;
  const which = all ? "every request shown" : `${left} of the ${counted(results.length, "result")} shown`;
  const sentence = `The bug is fixed in ${fix}, but another bug there or later hits ${which}.`;
  return { words: all ? "still fails" : `${fix} in\u00a0part`, tone: "warn", sentence };
}

function fixCell(finding, results) {
  const { words, tone, sentence } = fixOf(finding, results);
  const label = words.startsWith(finding.fix) || words === NO_FIX.unknown ? "fixed in " : "";
  const button = element(
    "button",
    { type: "button", className: `cell explains ${tone}`, title: sentence.replaceAll("`", "") },
    element("span", { className: "own-name" }, label),
    element("span", {}, words),
  );
  return element("td", { className: "column fix" }, button);
}
