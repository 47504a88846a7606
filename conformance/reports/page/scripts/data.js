// The run, unpacked from what page_data.py wrote.

const data = JSON.parse($("data").textContent);
const rules = new Map(Object.entries(data.rules));
const cases = new Map(Object.entries(data.cases));
const releases = new Map(Object.entries(data.releases));
const models = new Map(Object.entries(data.models));

const PLACE_FIELDS = ["engine", "parser", "family", "name", "check", "backend", "api", "message"];
const FAILURE_FIELDS = [
  ...["outcome", "fault", "why", "known", "source", "command", "commandNeeds", "served", "refs"],
  ...["route", "request", "model", "needs", "clients", "nextStep", "statuses", "fixState", "fix"],
];
const findings = data.findings.map(unpackFinding);

function unpackFinding({ rows, fix: [fixState, fix], ...facts }, index) {
  const finding = { ...facts, fixState, fix, number: index + 1, rarity: facts.rare ? "rare" : "ordinary" };
  finding.results = rows.map(([place, words, report, evidence]) =>
    withTexts(Object.assign(unpackResult(place), { finding, report, evidence }), FAILURE_FIELDS, words),
  );
  return finding;
}

function texts(numbers) {
  return numbers.map((number) => data.texts[number]);
}

function withTexts(result, names, numbers) {
  names.forEach((name, index) => (result[name] = data.texts[numbers[index]]));
  return result;
}

function unpackResult(row) {
  return withTexts({}, PLACE_FIELDS, row);
}

function unpackEvidence(row) {
  const [expected, got, advice, tail, grammar] = texts(row.slice(0, 5));
  const [expectedAt, observedAt, observed, faultAt, tokenNumbers, stepNumbers] = row.slice(5);
  const tokens = tokenNumbers.map((number) => {
    const [text, phase, step, slot, masked, refused] = data.tokens[number];
    return { text, phase, step, slot, masked, refused };
  });
  const trace = stepNumbers.map((number) => {
    const [method, text, returned, mistake, ids] = data.steps[number];
    return { method, text, returned, mistake, ids };
  });
  return { expected, got, advice, tail, grammar, expectedAt, observedAt, observed, faultAt, tokens, trace };
}

const bugReport = (r) => texts(r.report).join("");
const clientsOf = (r) => r.clients.split("\n").filter(Boolean);
const product = (engine) => engine.split(" ")[0];
const via = (r) => (r.api && r.api !== "chat" ? ` via ${r.api}` : "");
const inEngine = (r) => (r.engine === data.builtin ? "" : ` (${r.engine})`);
const checkName = (r) => r.check + (r.backend && ` (${r.backend})`) + via(r);
const effect = (r) => data.effects[r.fault] ?? "a check failed";

// Identifies a result in links, so it must stay the same from one report to the next.
// A completion is planned under the chat API, so like chat it is not named here.
const identity = (r) =>
  [r.engine, r.parser, r.family, r.name, r.check, r.backend + (r.api === "completions" ? "" : via(r))].join("|");
