// Draws one case. A model's text goes in through append(), or as the HTML that typesetting.py escaped.

let showsSource = false;

function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const badge = ({ label, tone }) => element("span", { className: `badge ${tone}` }, label);
const typeset = (name, className, html) => element(name, { className, innerHTML: html });

/** Chromium breaks no line in a formula, so one that is too wide is cut before each of its own signs. */
function breakWideFormulas(root) {
  const isWide = (math) => math.getBoundingClientRect().width > math.closest(".text").clientWidth;
  for (const math of [...root.querySelectorAll(".text math")].filter(isWide)) {
    const parts = [];
    for (const child of [...math.children]) {
      if (!parts.length || (child.localName === "mo" && /^[=+−<>≤≥≈≡⇒⟹×⋅]$/.test(child.textContent))) {
        const part = document.createElementNS(math.namespaceURI, "math");
        part.setAttribute("displaystyle", math.getAttribute("display") === "block");
        if (parts.length) part.append(document.createElementNS(math.namespaceURI, "mi")); // keeps the sign's spacing
        parts.push(part);
      }
      parts.at(-1).append(child);
    }
    math.replaceWith(...parts.flatMap((part) => [part, element("wbr", {})]));
  }
}

function passageNode({ label, html, source, folded }) {
  const text = showsSource ? element("div", { className: "text raw" }, source) : typeset("div", "text", html);
  if (folded) return element("details", { className: "passage" }, element("summary", {}, label), text);
  const isShort = source.length < 80 && !source.includes("\n");
  return element("div", { className: isShort ? "passage short" : "passage" }, element("h4", {}, label), text);
}

function claimsNode(claims) {
  const rows = claims.map(([step, status, text, reason]) =>
    element(
      "div",
      { className: `claim ${status}` },
      element("span", { className: "badge" }, `step ${step}: ${status}`),
      typeset("span", "", text),
      typeset("small", "", reason),
    ),
  );
  const open = claims.some(([, status]) => status === "invalid");
  return element("details", { className: "passage", open }, element("summary", {}, "Checked steps"), ...rows);
}

function replyNode(title, view) {
  return element(
    "div",
    { className: `reply ${view.tone}` },
    element("p", { className: "whose" }, element("b", {}, title), badge(view), element("small", {}, view.usage)),
    typeset("p", "reason", view.reason),
    ...view.reply.map(passageNode),
    view.claims.length && claimsNode(view.claims),
  );
}

/** What the case can be shown beside: the baseline's reply, and each other system's. */
function counterpartsOf(one) {
  const { baseline } = viewOf(one);
  const others = peersOf(one).filter((peer) => peer !== one);
  return [
    ...(baseline ? [{ name: "baseline", title: `Baseline: ${baseline.system}`, view: baseline }] : []),
    ...others.map((peer) => ({ name: peer.system, title: peer.system, view: viewOf(peer) })),
  ];
}

function sourceToggle(redraw) {
  const onchange = (event) => {
    showsSource = event.target.checked;
    redraw();
  };
  return element("label", {}, element("input", { type: "checkbox", id: "source", checked: showsSource, onchange }), " Raw text");
}

function besideChoice(counterparts, chosen, onChoice) {
  const options = [new Option("nothing", "none"), ...counterparts.map(({ name }) => new Option(name, name))];
  const select = element("select", { id: "beside", onchange: () => onChoice(select.value) }, ...options);
  select.value = chosen?.name ?? "none";
  return element("label", {}, "Beside ", select);
}

/** `beside` names a counterpart, or "none". Without it, one with another verdict is preferred. */
function caseNodes(one, { beside, address, onBeside, redraw }) {
  const view = viewOf(one);
  const counterparts = counterpartsOf(one);
  const usual = counterparts.find((other) => other.view.tone !== view.tone) ?? counterparts[0];
  const other = beside === "none" ? null : (counterparts.find(({ name }) => name === beside) ?? usual);
  const place = [one.suite, `sample ${one.sample}`, ...(one.tag ?? [])].join(" · ");
  return [
    element("h3", {}, one.id, " ", badge(one)),
    element(
      "p",
      { className: "tools" },
      element("span", {}, place),
      counterparts.length && besideChoice(counterparts, other, onBeside),
      sourceToggle(redraw),
      element("a", { id: "link", href: address }, "Link to this case"),
    ),
    ...view.problem.map(passageNode),
    element("div", { className: "replies" }, other && replyNode(other.title, other.view), replyNode(one.system, view)),
    reviewNode(one, view),
  ];
}
