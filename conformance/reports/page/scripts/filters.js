// Which findings, and which of their results, the reader asked for.

const form = $("filters");
const ROW_FIELDS = ["engine", "family", "parser"]; // those that name a row of the matrix
const FIELDS = [...ROW_FIELDS, "api", "fault", "check", "outcome"];
const FILTERS = ["q", "affects", "client", "rarity", ...FIELDS];
const AFFECTS = { default: "default options", some: "some requests", rare: "rare" };

function currentFilters() {
  return Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
}

// Releases and families with no finding are offered too, so that a reader can confirm that.
function offerChoices() {
  const results = findings.flatMap((finding) => finding.results);
  const rows = [...document.querySelectorAll("#matrix tbody")].map((row) => row.dataset);
  const labels = { fault: data.effects, outcome: data.outcomes };
  for (const name of FIELDS) {
    const values = distinct([...results, ...rows].map((r) => r[name]));
    form.elements[name].append(...values.map((v) => new Option(labels[name]?.[v] ?? v, v)));
  }
  const { affects, client, rarity } = form.elements;
  const kinds = Object.keys(AFFECTS).filter((kind) => findings.some((f) => f.affects === kind));
  affects.append(...kinds.map((kind) => new Option(AFFECTS[kind], kind)));
  client.append(...distinct([...data.clients, ...results.flatMap(clientsOf)]).map((name) => new Option(name, name)));
  rarity.append(new Option("ordinary"), new Option("rare"));
}

// A filter is offered where it can tell findings apart. Older files say only what is rare.
function isUseful(name, field) {
  if (name === "rarity") return findings.some((finding) => !finding.affects);
  return field.length > (name === "client" ? 1 : 2);
}

// A link made for another report may have a value that this report lacks. That value is dropped.
function setFilters(address) {
  for (const name of FILTERS) {
    const field = form.elements[name];
    const value = address.get(name) ?? "";
    if (field.value !== value) field.value = value;
    if (field.selectedIndex === -1) field.value = "";
    field.classList.toggle("set", Boolean(field.value));
    if (name !== "q") field.hidden = !field.value && !isUseful(name, field);
  }
  const count = Object.keys(currentFilters()).length;
  $("clear").hidden = !count;
  $("unfold").textContent = count ? `Filters (${count})` : "Filters";
}

// Each finding that has a matching result, with those results.
function matching(filters, among = findings) {
  const fields = FIELDS.filter((name) => filters[name]);
  const words = searchable(filters.q ?? "").split(/[\s:=,]+/).filter(Boolean);
  const isWanted = (r) =>
    fields.every((name) => r[name] === filters[name]) &&
    (!filters.client || clientsOf(r).includes(filters.client)) &&
    words.every((word) => findingText(r.finding).includes(word) || resultText(r).includes(word));
  const found = among
    .filter((finding) => ["affects", "rarity"].every((name) => !filters[name] || finding[name] === filters[name]))
    .map((finding) => [finding, finding.results.filter(isWanted)]);
  return new Map(found.filter(([, results]) => results.length));
}

// Quotes are dropped, so that a field can be typed as in JSON, in Python or in prose.
const searchable = (...parts) => parts.join(" ").toLowerCase().replace(/["'`]/g, "");

function findingText(f) {
  return (f.text ??= searchable(f.id, f.title, f.cause, f.workaround, ...f.refs));
}

// It has what an operator knows: the model, the server's flags, the client and the request.
function resultText(r) {
  const sent = [r.model, r.served, r.clients, r.api, r.route, r.request, r.needs];
  return (r.text ??= searchable(`${r.family}/${r.name}`, identity(r), r.message, ...sent));
}
