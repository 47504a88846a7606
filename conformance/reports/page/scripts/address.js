// The address after `#` holds the filters and what is open, so every view is a link.
// Each entry of the history also holds where the reader stood, so that Back returns there.

const currentAddress = () => new URLSearchParams(location.hash.slice(1));

// The present filters, with another finding or failure open.
function linkTo(selection) {
  return `#${new URLSearchParams({ ...currentFilters(), ...selection })}`;
}

// Returns what puts `node` back at this height of the window, even once it was built anew.
function placeOf(node) {
  const id = node?.id;
  return { id, top: id && node.getBoundingClientRect().top, scroll: scrollY };
}

function returnTo({ id, top, scroll }) {
  const node = id && $(id);
  if (!node) return scrollTo(0, scroll);
  node.focus({ preventScroll: true });
  // A heading that sticks is not where it belongs, so its row is brought into view first.
  if (Math.abs(node.getBoundingClientRect().top - top) > 1) node.closest("tbody")?.scrollIntoView();
  scrollBy(0, node.getBoundingClientRect().top - top);
}

function jumpTo(node, focused = node) {
  focused.focus({ preventScroll: true });
  node.scrollIntoView();
}

function remember(node = document.activeElement) {
  history.replaceState({ ...history.state, place: placeOf(node) }, "");
}

// A word that is typed letter by letter makes one entry, as does a walk with the keys.
function record(address, { from, streak } = {}) {
  const continues = streak && history.state?.streak === streak;
  if (!continues) remember(from);
  history[continues ? "replaceState" : "pushState"]({ streak }, "", address);
}
