// A reviewer's own verdicts, and the file of them that `mathgate regrade --overrides` reads.

const STORE = `mathgate ${document.body.dataset.run}`;
const OVERRIDES_FILE = "overrides.jsonl";
const overrides = new Map(storedOverrides() ?? cases.filter((one) => one.override).map(appliedOverride));

function rowOf({ suite, system, id, sample }, verdict) {
  return { format: 1, suite, system, id, sample, ...verdict };
}

function appliedOverride(one) {
  return [keyOf(one), rowOf(one, { outcome: one.outcome, ...one.override })];
}

// A browser may deny a local file its storage. The marks then last until the page is closed.
function storedOverrides() {
  try {
    return JSON.parse(localStorage.getItem(STORE));
  } catch {
    return null;
  }
}

function keepOverrides() {
  try {
    localStorage.setItem(STORE, JSON.stringify([...overrides]));
  } catch {
    window.onbeforeunload = (event) => event.preventDefault();
  }
  showSaving();
}

function showSaving() {
  const report = decodeURIComponent(location.pathname.split("/").pop()).replace(/\.html$/, ".json");
  document.getElementById("saving").hidden = !overrides.size;
  document.getElementById("save").textContent = `Save ${overrides.size} override${overrides.size === 1 ? "" : "s"}`;
  document.getElementById("regrade").textContent = `mathgate regrade ${report} --overrides ${OVERRIDES_FILE}`;
}

function reviewNode(one, view) {
  if (!view.reviewable.length) return "";
  const own = overrides.get(keyOf(one));
  const outcomes = view.reviewable.filter((outcome) => outcome !== one.outcome || one.override);
  const options = [new Option("as graded", ""), ...outcomes.map((outcome) => new Option(outcome, outcome))];
  const select = element("select", { id: "override" }, ...options);
  const note = element("input", { id: "why", placeholder: "Why", ariaLabel: "Why", value: own?.note ?? "" });
  select.value = own?.outcome ?? "";
  select.onchange = note.oninput = () => {
    const verdict = { outcome: select.value, note: note.value, reply_digest: view.digest };
    if (select.value) overrides.set(keyOf(one), rowOf(one, verdict));
    else overrides.delete(keyOf(one));
    keepOverrides();
    document.dispatchEvent(new CustomEvent("reviewed", { detail: one }));
  };
  select.ariaLabel = `Override the verdict on ${one.system}`;
  return element("p", { className: "review" }, element("label", {}, `Disagree with “${one.label}”? Mark it `, select), note);
}

document.getElementById("save").onclick = () => {
  const text = [...overrides.values()].map((row) => `${JSON.stringify(row)}\n`).join("");
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ndjson" }));
  element("a", { href, download: OVERRIDES_FILE }).click();
  window.onbeforeunload = null;
};
showSaving();
