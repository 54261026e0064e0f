// The list of cases and its filters. The address holds the whole view, so it can be sent, and Back returns to it.

const PAGE = 100;
const CASE_KEYS = ["id", "in", "by", "sample"];
const IDS = ["cases", "search", "count", "clear", "earlier", "list", "more", "case"];
const [section, search, count, clear, earlier, list, more, detail] = IDS.map((id) => document.getElementById(id));
let state = new URLSearchParams();
let matching = [];
let first = 0; // the place in `matching` at which the list starts
let listed = null; // the filters that `matching` was worked out for
let isTyping = false;

function changesOf(one) {
  const against = state.get("against");
  return Object.entries(one.changes ?? {}).flatMap(([name, change]) => (!against || name === against ? [change] : []));
}

const FILTERS = {
  outcome: (one) => (one.tone === "good" ? [one.label] : ["anything but success", one.label]),
  suite: (one) => [one.suite],
  system: (one) => [one.system],
  tag: (one) => one.tag ?? [],
  change: changesOf,
  against: (one) => Object.keys(one.changes ?? {}),
  review: (one) => (overrides.has(keyOf(one)) ? ["overridden"] : []),
};
for (const name of new Set(cases.flatMap((one) => Object.keys(one.facets ?? {})))) {
  FILTERS[name] = (one) => (one.facets?.[name] ? [one.facets[name]] : []);
}

// The address

const naming = (one) => ({ id: one.id, in: one.suite, by: one.system, sample: one.sample });

function addressWith(changes, from = state) {
  const next = new URLSearchParams(from);
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") next.delete(name);
    else next.set(name, value);
  }
  return `#${next.toString().replaceAll("%2F", "/") || "cases"}`;
}

/** A step that is one of many, such as a key of a search, replaces the last in the history. */
function go(changes, { replace = false } = {}) {
  const address = addressWith(changes);
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
  return draw();
}

const blank = (keys) => Object.fromEntries(keys.map((key) => [key, ""]));
const filterBy = (changes, options) => go({ ...blank(CASE_KEYS), ...changes }, options);

function chosenCase() {
  if (!state.has("id")) return matching[0];
  const isNamed = (one) => Object.entries(naming(one)).every(([key, value]) => !state.has(key) || state.get(key) === `${value}`);
  return cases.find((one) => one.id === state.get("id") && isNamed(one));
}

// Drawing

function addFilter(name) {
  const values = [...new Set(cases.flatMap(FILTERS[name]))].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const divides = values.length > 1 || (values.length && name !== "against" && cases.some((one) => !FILTERS[name](one).length));
  if (!divides || document.getElementById(name)) return;
  const options = [new Option("any", ""), ...values.slice(0, 500).map((value) => new Option(value, value))];
  // A link can set a filter that has no control of its own. That must not go on hiding cases unseen.
  const unseen = () => Object.keys(FILTERS).filter((other) => !document.getElementById(other));
  const onchange = () => filterBy({ ...blank(unseen()), [name]: select.value });
  const select = element("select", { id: name, onchange }, ...options);
  count.before(element("label", {}, `${name[0].toUpperCase()}${name.slice(1)} `, select));
}

function rowNode(one) {
  const changes = new Set(changesOf(one));
  const place = [...changes, one.system, one.suite, one.sample && `sample ${one.sample}`].filter(Boolean).join(" · ");
  const onclick = async () => {
    await go(naming(one));
    detail.scrollIntoView({ block: matchMedia("(max-width: 46rem)").matches ? "start" : "nearest" });
  };
  const button = element("button", { tabIndex: -1, onclick }, element("b", {}, one.id), badge(one), element("small", {}, place));
  button.classList.toggle("reviewed", overrides.has(keyOf(one)));
  return element("li", {}, button);
}

const listEnd = () => first + list.childElementCount;
const buttonAt = (place) => list.children[place - first]?.firstChild;

/** Lists the page that has this place. One that is far from those listed takes their place, which keeps it quick. */
function listPageOf(place) {
  const start = place - (place % PAGE);
  if (start < first || start > listEnd()) {
    list.replaceChildren();
    first = start;
  }
  list.append(...matching.slice(listEnd(), start + PAGE).map(rowNode));
  earlier.hidden = first === 0;
  more.hidden = listEnd() >= matching.length;
}

function drawList() {
  const active = Object.keys(FILTERS).filter((name) => state.has(name));
  const query = state.get("q") ?? "";
  const filters = JSON.stringify([query, ...active.map((name) => [name, state.get(name)])]);
  if (filters === listed) return;
  listed = filters;
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = (one) => active.every((name) => FILTERS[name](one).includes(state.get(name)));
  matching = cases.filter((one) => fits(one) && words.every((word) => searchTexts[one.number].includes(word)));
  count.textContent = `${matching.length.toLocaleString("en")} of ${cases.length.toLocaleString("en")} cases`;
  clear.hidden = !active.length && !query;
  for (const select of section.querySelectorAll(".filters select")) select.value = state.get(select.id) ?? "";
  if (search.value !== query) search.value = query;
  list.replaceChildren();
}

function markChosen(one) {
  const place = matching.indexOf(one);
  listPageOf(Math.max(0, place));
  for (const other of list.querySelectorAll("[tabindex='0']")) {
    other.removeAttribute("aria-current");
    other.tabIndex = -1;
  }
  const button = buttonAt(Math.max(0, place));
  if (!button) return;
  button.tabIndex = 0; // Tab stops at one case, and the arrow keys reach the rest
  if (place >= 0) button.setAttribute("aria-current", "true");
  const [pane, top] = [list.parentNode, button.parentNode.offsetTop];
  pane.scrollTop = Math.min(top, Math.max(pane.scrollTop, top + button.parentNode.offsetHeight - pane.clientHeight));
}

function drawCase(one) {
  const focused = detail.contains(document.activeElement) && document.activeElement.id;
  const beside = state.get("beside") ?? state.get("against");
  const options = { beside, address: addressWith(naming(one)), onBeside: (name) => go({ beside: name }), redraw: draw };
  detail.replaceChildren(...caseNodes(one, options));
  breakWideFormulas(detail);
  if (focused) document.getElementById(focused)?.focus();
  else detail.scrollTop = 0;
}

/** It waits only for what has still to be unpacked, and then starts again from the address as it is by then. */
async function draw() {
  state = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  if (state.has("q") && !searchTexts) return openSearchTexts().then(draw);
  drawList();
  const one = chosenCase();
  markChosen(one);
  if (one && !peersOf(one).every(viewOf)) return openViews(peersOf(one)).then(draw);
  if (one) return drawCase(one);
  const message = state.has("id") ? `This page has no case ${state.get("id")}.` : "No case matches.";
  detail.replaceChildren(element("p", { className: "note" }, message));
}

async function arrive() {
  isTyping = false;
  await draw();
  if (!location.hash.includes("=")) return;
  const isNarrow = matchMedia("(max-width: 46rem)").matches;
  (isNarrow && state.has("id") ? detail : section).scrollIntoView();
  list.querySelector("[aria-current]")?.focus({ preventScroll: true });
}

// The keyboard

function moveTo(wanted) {
  const place = Math.max(0, Math.min(wanted, matching.length - 1));
  listPageOf(place);
  buttonAt(place).focus();
  go(naming(matching[place]), { replace: state.has("id") });
}

list.onkeydown = (event) => {
  const at = first + [...list.children].indexOf(event.target.parentNode);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + 10, PageUp: at - 10, Home: 0, End: matching.length - 1 }[event.key];
  if (to === undefined || event.altKey) return;
  event.preventDefault();
  moveTo(to);
};
earlier.onclick = () => moveTo(first - 1);
more.onclick = () => moveTo(listEnd());
search.oninput = () => {
  filterBy({ q: search.value }, { replace: isTyping });
  isTyping = true;
};
search.onblur = () => (isTyping = false);
search.onfocus = () => searchTexts ?? openSearchTexts();
search.onkeydown = (event) => {
  if (event.key === "Enter" || event.key === "ArrowDown") {
    event.preventDefault();
    list.querySelector("[tabindex='0']")?.focus();
  }
};
document.onkeydown = (event) => {
  if (event.key === "/" && !event.target.matches("input:not([type='checkbox'])")) {
    event.preventDefault();
    search.focus();
  }
};

document.addEventListener("reviewed", ({ detail: one }) => {
  buttonAt(matching.indexOf(one))?.classList.toggle("reviewed", overrides.has(keyOf(one)));
  addFilter("review");
});
window.onhashchange = arrive;
Object.keys(FILTERS).forEach(addFilter);
arrive();
detail.addEventListener("toggle", (event) => breakWideFormulas(event.target), { capture: true });
if (packedFont) loadFont().then(() => breakWideFormulas(detail));
