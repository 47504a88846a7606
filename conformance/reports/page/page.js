// The address after `#` holds the filters and the selected failure, so every view is a link.
// Other people's text enters the page only through `element`, as text nodes.

const PAGE = 50;
const NEAR = 60; // tokens shown on each side of a point of interest in a long output
const NAMES = ["family", "parser", "engine", "check"];

const $ = (id) => document.getElementById(id);
const form = $("filters");
const data = JSON.parse($("findings").textContent);
const causes = data.groups.map(unpack);
let view = { filters: null, causes: [], results: [], selected: null };

function unpack(group) {
  const results = group.results.map((row) => {
    const [name, check, backend, message, why, command, source, known, via] = row
      .slice(0, 9)
      .map((number) => data.texts[number]);
    const { engine, parser, family, outcome, title } = group;
    const facts = { check, backend, message, why, command, source, known, via, evidence: row[9] };
    return { engine, parser, family, outcome, title, name, ...facts };
  });
  return { ...group, results };
}

function unpackEvidence(row) {
  const [expected, got, advice, prompt] = row.slice(0, 4).map((number) => data.texts[number]);
  const [expectedAt, observedAt, observed, faultAt, numbers] = row.slice(4);
  const tokens = numbers.map((number) => {
    const [text, phase, step, slot, masked, refused] = data.tokens[number];
    return { text, phase, step, slot, masked, refused };
  });
  return { expected, got, advice, prompt, expectedAt, observedAt, observed, faultAt, tokens };
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const subject = (r) => `${r.parser}${r.engine === "builtin" ? "" : ` (${r.engine})`} on ${r.family}`;
const checkName = (r) => r.check + (r.backend && ` (${r.backend})`) + r.via;
const identity = (r) => [r.engine, r.parser, r.family, r.name, r.check, r.backend + r.via].join("|");

// Filters and links

function currentFilters() {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
}

function linkTo(result, filters = view.filters) {
  const address = new URLSearchParams(filters);
  address.set("failure", identity(result));
  return `#${address}`;
}

function matching(filters) {
  const names = NAMES.filter((name) => filters.has(name)).map((name) => [name, filters.get(name)]);
  const words = (filters.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const outcome = filters.get("outcome");
  const text = (r) =>
    (r.text ??= `${r.family}/${r.name} ${identity(r)} ${r.title} ${r.message}`.toLowerCase());
  const wanted = (r) =>
    names.every(([name, value]) => r[name] === value) && words.every((w) => text(r).includes(w));
  return causes
    .filter((cause) => (outcome ? cause.outcome === outcome : cause.outcome !== "skip"))
    .map((cause) => ({ ...cause, results: cause.results.filter(wanted) }))
    .filter((cause) => cause.results.length);
}

function show() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const field of form.elements) {
    if (field.name) field.value = address.get(field.name) ?? "";
  }
  const asked = address.get("failure");
  address.delete("failure");
  if (view.filters !== String(address)) {
    const found = matching(address);
    view = { filters: String(address), causes: found, results: found.flatMap((c) => c.results) };
    $("causes").replaceChildren();
    showCell();
  }
  view.selected = asked ? view.results.find((r) => identity(r) === asked) : view.results[0];
  $("found").textContent = describeView(asked);
  showCauses();
  showDetail(view.selected);
}

function describeView(asked) {
  if (asked && !view.selected) return "The linked failure is not in this report.";
  if (!view.results.length) return view.filters ? "Nothing matches." : "Nothing failed.";
  return `${counted(view.results.length, "result")}, ${counted(view.causes.length, "cause")}`;
}

function showCell() {
  for (const cell of document.querySelectorAll("a.cell")) {
    const own = String(new URLSearchParams(cell.hash.slice(1)));
    cell.ariaCurrent = own === view.filters ? "true" : null;
  }
}

// The list of causes

// Long lists are built a page at a time, starting with the page that holds `wanted`.
function fill(list, items, build, wanted) {
  const page = (from) => items.slice(from, from + PAGE).map(build);
  const more = (from, step) => {
    if (from < 0 || from >= items.length) return [];
    const left = step > 0 ? items.length - from : from + PAGE;
    const label = `${left.toLocaleString("en")} ${step > 0 ? "more" : "earlier"}`;
    const button = element("button", { className: "more", type: "button" }, label);
    button.onclick = () => {
      const nodes = page(from);
      const next = more(from + step, step);
      button.replaceWith(...(step > 0 ? [...nodes, ...next] : [...next, ...nodes]));
      (nodes[0].querySelector("summary") ?? nodes[0]).focus();
    };
    return [button];
  };
  const start = Math.floor(Math.max(items.indexOf(wanted), 0) / PAGE) * PAGE;
  list.replaceChildren(...more(start - PAGE, -PAGE), ...page(start), ...more(start + PAGE, PAGE));
}

function showCauses() {
  const list = $("causes");
  const link = () => [...list.querySelectorAll("details[open] a")].find((a) => a.result === view.selected);
  if (!link()) {
    fill(list, view.causes, buildCause, view.causes.find((c) => c.results.includes(view.selected)));
  }
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = link();
  if (!current) return;
  current.ariaCurrent = "true";
  reveal(current, current.parentElement);
  reveal(current, list.parentElement);
}

// Unlike scrollIntoView, this leaves the page itself where it is.
function reveal(node, pane) {
  const top = node.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (top < 0 || top > pane.clientHeight - node.offsetHeight) {
    pane.scrollTop += top - pane.clientHeight / 2;
  }
}

function badge(outcome, word) {
  const mark = element("span", { className: "mark", ariaHidden: "true" }, data.marks[outcome]);
  return element("span", { className: `cell ${outcome}`, title: data.outcomes[outcome] }, mark, word);
}

function buildCause(cause) {
  const list = element("div", {});
  const count = `${cause.results.length.toLocaleString("en")} ${data.outcomes[cause.outcome]}`;
  const summary = element(
    "summary",
    {},
    badge(cause.outcome),
    element("b", {}, cause.title),
    element("small", {}, `${subject(cause)} · ${count}`),
  );
  const details = element("details", { open: cause.results.includes(view.selected) }, summary, list);
  const buildLink = (result) =>
    element("a", { href: linkTo(result), result }, result.name, element("small", {}, checkName(result)));
  details.ontoggle = () => {
    if (details.open && !list.firstChild) fill(list, cause.results, buildLink, view.selected);
  };
  details.ontoggle();
  return details;
}

// One failure

function showDetail(result) {
  $("detail").hidden = !result;
  if (!result) return;
  const evidence = result.evidence && unpackEvidence(result.evidence);
  const code = (text) => text && element("code", {}, text);
  const facts = [
    ["expected", evidence?.expected],
    ["got", evidence?.got],
    ["message", !evidence && result.message],
    ["prompt ends", !evidence?.tokens.length && code(evidence?.prompt)],
    ["why this case", result.why],
    ["advice", evidence?.advice],
    ["known because", result.known],
    ["case file", code(result.source)],
    ["repeat it", code(result.command)],
  ].filter(([, value]) => value);
  const alone = result.outcome === "skip" ? "outcome=skip" : "";
  const parts = [
    element(
      "div",
      { className: "bar" },
      element("h3", {}, badge(result.outcome, data.outcomes[result.outcome]), result.title),
      element("a", { id: "permalink", href: linkTo(result, alone) }, "Link to this"),
    ),
    element("p", {}, `${subject(result)} · `, code(result.name), ` · check: ${checkName(result)}`),
    evidence?.tokens.length && buildStrip(evidence),
    element("dl", {}, ...facts.flatMap(([k, v]) => [element("dt", {}, k), element("dd", {}, v)])),
  ];
  $("detail").replaceChildren(...parts.filter(Boolean));
}

function buildStrip(evidence) {
  const { tokens, prompt, expectedAt, observedAt, faultAt } = evidence;
  const points = [0, tokens.length, expectedAt, observedAt, faultAt].filter((at) => at !== null);
  const isShown = (index) => points.some((at) => Math.abs(at - index) <= NEAR);
  const items = prompt ? [stripItem("prompt", prompt.replaceAll("\n", "⏎"), "prompt")] : [];
  let hidden = 0;
  tokens.forEach((_, index) => {
    if (!isShown(index)) return void hidden++;
    if (hidden) items.push(stripItem("gap", `… ${counted(hidden, "token")} …`));
    hidden = 0;
    items.push(...boundaries(evidence, index), buildToken(evidence, index));
  });
  items.push(...boundaries(evidence, tokens.length), ...boundaries(evidence, null));
  const caption = [
    "The output, token by token. The boundary is where the schema starts to apply.",
    tokens.some((_, index) => isConstrained(evidence, index)) && "A bar marks each constrained token.",
    hasWideSteps(tokens) && "Gaps separate the steps.",
  ];
  return element(
    "figure",
    {},
    element("ol", { className: "strip" }, ...items),
    element("figcaption", {}, caption.filter(Boolean).join(" ")),
  );
}

const hasWideSteps = (tokens) => tokens.some((t, i) => t.step !== null && t.step === tokens[i - 1]?.step);

function isConstrained({ tokens, observed, observedAt }, index) {
  return tokens[index].masked ?? (observed && observedAt !== null && index >= observedAt);
}

function boundaries({ expectedAt, observedAt, observed }, at) {
  const flag = (kind, label) =>
    element("li", {}, element("span", { className: `boundary ${kind}` }, label + (at === null ? ": never" : "")));
  const agrees = expectedAt === observedAt ? " agrees" : "";
  return [
    expectedAt === at && (at !== null || observed) && flag("expected", "expected boundary"),
    observedAt === at && observed && flag(`observed${agrees}`, "observed boundary"),
  ].filter(Boolean);
}

function stripItem(kind, text, label) {
  const token = element("span", { className: "token" }, text);
  return element("li", { className: kind }, label && element("small", {}, label), token);
}

function buildToken(evidence, index) {
  const { tokens, faultAt } = evidence;
  const [token, before] = [tokens[index], tokens[index - 1]];
  const item = stripItem(token.phase, token.text, token.phase !== before?.phase && token.phase);
  const constrained = isConstrained(evidence, index);
  item.classList.toggle("constrained", constrained);
  item.classList.toggle("refused", token.refused);
  item.classList.toggle("at-fault", index === faultAt);
  item.classList.toggle("step", Boolean(before) && token.step !== before.step && hasWideSteps(tokens));
  if (index === faultAt) item.append(element("small", { className: "fault" }, "▲ at fault"));
  item.title = [
    `token ${index}: ${token.phase}`,
    token.step !== null && `step ${token.step}`,
    token.slot !== null && `draft ${token.slot}`,
    constrained && "constrained",
    token.refused && "refused by the grammar",
  ].filter(Boolean).join(", ");
  return item;
}

// Controls

function go(address) {
  history.replaceState(null, "", address);
  show();
}

function goToFailures() {
  $("failures").focus({ preventScroll: true });
  $("failures").scrollIntoView();
}

function filterRows() {
  const words = $("row-search").value.toLowerCase().split(/\s+/);
  for (const row of document.querySelectorAll("tr[data-name]")) {
    const named = words.every((word) => row.dataset.name.includes(word));
    row.hidden = !named || ($("hide-clean").checked && "clean" in row.dataset);
  }
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  $("theme").textContent = dark ? "Light theme" : "Dark theme";
  $("theme").onclick = () => setTheme(!dark);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const step = { j: 1, k: -1 }[event.key];
  const next = step && view.results[view.results.indexOf(view.selected) + step];
  if (next) {
    go(linkTo(next));
    goToFailures();
  } else if (event.key === "/") {
    event.preventDefault();
    form.elements.q.focus();
  }
}

for (const name of NAMES) {
  const values = new Set(causes.flatMap((cause) => cause.results.map((result) => result[name])));
  const sorted = [...values].filter(Boolean).sort(new Intl.Collator("en", { numeric: true }).compare);
  form.elements[name].append(...sorted.map((value) => new Option(value, value)));
}
form.oninput = () => go(`#${currentFilters()}`);
form.onsubmit = (event) => event.preventDefault();
$("clear").onclick = () => go("#");
$("skip").onclick = goToFailures;
$("row-search").oninput = $("hide-clean").oninput = filterRows;
$("matrix").onclick = (event) => event.target.closest("a") && setTimeout(goToFailures);
addEventListener("hashchange", show);
addEventListener("keydown", onKey);
setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
show();
if (location.hash.length > 1) goToFailures();
