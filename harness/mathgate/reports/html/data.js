"use strict";
// The cases that cases.py wrote, and the font. All but the index and the first batch are unpacked on demand.

const lines = document.getElementById("data").textContent.split("\n");
const packedFont = lines.pop();
const { batch: BATCH, cases } = JSON.parse(lines.pop());
const opened = new Map();
let searchTexts = cases.length <= BATCH ? JSON.parse(lines[1] ?? "[]") : null;
let searchLoading = null;

const keyOf = (one) => JSON.stringify([one.suite, one.system, one.id, one.sample]);
const problemOf = (one) => JSON.stringify([one.suite, one.id, one.sample]);
const byProblem = new Map();
cases.forEach((one, number) => {
  one.number = number;
  const problem = problemOf(one);
  byProblem.set(problem, [...(byProblem.get(problem) ?? []), one]);
});

/** The same sample of the same item, from each system. */
const peersOf = (one) => byProblem.get(problemOf(one)) ?? [];

function unpacked(line) {
  const text = atob(line);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

const parsed = async (line) => (line.startsWith("[") ? JSON.parse(line) : unpacked(line).json());
const batchOf = (one) => Math.floor(one.number / BATCH);

/** Undefined until `openViews` has unpacked it. */
const viewOf = (one) => opened.get(batchOf(one))?.[one.number % BATCH];

async function openViews(some) {
  for (const batch of some.map(batchOf)) {
    if (!opened.has(batch)) opened.set(batch, await parsed(lines[2 * batch]));
  }
}

function openSearchTexts() {
  searchLoading ??= Promise.all(lines.filter((_, at) => at % 2).map(parsed)).then((all) => (searchTexts = all.flat()));
  return searchLoading;
}

async function loadFont() {
  const font = new FontFace("Report Math", await unpacked(packedFont).arrayBuffer());
  document.fonts.add(await font.load());
}

if (cases.length) opened.set(0, JSON.parse(lines[0]));
