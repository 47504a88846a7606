// The output of one failure, token by token.

const NEAR = 60; // tokens shown on each side of a point of interest in a long output

function buildStrip(evidence, prompt) {
  const { tokens, expectedAt, observedAt, faultAt } = evidence;
  const points = [0, tokens.length, expectedAt, observedAt, faultAt].filter((at) => at !== null);
  const isShown = (index) => points.some((at) => Math.abs(at - index) <= NEAR);
  const items = prompt ? [stripItem("prompt", prompt, "prompt")] : [];
  let hidden = 0;
  tokens.forEach((_, index) => {
    if (!isShown(index)) return void hidden++;
    if (hidden) items.push(stripItem("gap", `… ${counted(hidden, "token")} …`));
    hidden = 0;
    items.push(...boundaries(evidence, index), buildToken(evidence, index));
  });
  items.push(...boundaries(evidence, tokens.length), ...boundaries(evidence, null));
  const strip = element("ol", { className: "strip" }, items);
  return element("figure", {}, strip, element("figcaption", {}, stripCaption(evidence)));
}

function stripCaption(evidence) {
  const { tokens } = evidence;
  if (evidence.grammar) return "The tokens that the backend is given.";
  return [
    ["What the model writes, token by token. ", term("marker", "Markers"), " are bold. "],
    ["The schema applies from the ", term("boundary"), " on."],
    tokens.some((_, index) => isConstrained(evidence, index)) && [
      " A bar marks each ",
      term("constrained"),
      " token.",
    ],
    hasWideSteps(tokens) && [" Gaps separate the ", term("step", "steps"), "."],
  ];
}

const hasWideSteps = (tokens) =>
  tokens.some((t, i) => t.step !== null && t.step === tokens[i - 1]?.step);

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
  const fault = isSplit(evidence) ? "▲\ndiffers" : "▲\nat fault";
  if (index === faultAt) item.append(element("small", { className: "fault" }, fault));
  item.title = [
    `token ${index}: ${token.phase}`,
    token.step !== null && `step ${token.step}`,
    token.slot !== null && `draft ${token.slot}`,
    constrained && "constrained",
    token.refused && "refused by the grammar",
  ].filter(Boolean).join(", ");
  return item;
}
