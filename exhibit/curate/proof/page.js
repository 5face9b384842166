"use strict";
// Names come from files and tables, so they only ever reach the page as text nodes.

const AT_FIRST = 36, AT_ONCE = 240;  // cards: the page holds few, however large the series
const PICKS = {
  face: {key: "points", least: 2, most: 3, advice: "Click the pupil on the left, then the one on the right, then if you like the middle of the mouth."},
  pair: {key: "points", least: 4, most: 4, advice: "Click the four pupils, from left to right."},
  page: {key: "corners", least: 4, most: 4, advice: "Click the sheet's four corners, clockwise from its top left."},
  box: {key: "box", least: 2, most: 2, advice: "Click the object's top left corner, then its bottom right."},
  points: {key: "points", least: 2, most: Infinity, advice: "Click the points, in the same order as on the other images."},
};

const find = (selector, within = document) => within.querySelector(selector);
const sheets = JSON.parse(find("#sheets").textContent);
const cardOf = new WeakMap();

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Each shape is a class name, points as fractions of the image, and whether they are joined.
function overlay(shapes) {
  const make = tag => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = make("svg");
  svg.setAttribute("viewBox", "0 0 1 1");
  svg.setAttribute("preserveAspectRatio", "none");
  for (const [name, points, joined] of shapes.filter(shape => shape[1]?.length)) {
    const path = make("path");
    path.setAttribute("class", name + (name === "points" && points.length < 9 ? " few" : ""));
    path.setAttribute("d", joined ? `M${points.join("L")}Z` : points.map(at => `M${at}h0`).join(""));
    svg.append(path);
  }
  return svg;
}

const foundMarks = card => [["outline", card.outline, true], ["points", card.points]];

function amend(sheet, name, changes) {
  const merged = Object.entries({...sheet.chosen.get(name), ...changes});
  const kept = merged.filter(([, value]) => value !== undefined);
  if (kept.length) sheet.chosen.set(name, Object.fromEntries(kept));
  else sheet.chosen.delete(name);
  document.querySelectorAll(".card").forEach(showState);
  const changed = sheets.filter(isChanged);
  const count = changed.reduce((sum, each) => sum + each.chosen.size, 0);
  Object.assign(find("#open-overrides"), {hidden: !changed.length, textContent: `Overrides to paste (${count})`});
}

const isChanged = sheet => yaml(sheet.chosen) !== yaml(new Map(sheet.overrides));

function showState(node) {
  const [sheet, card] = cardOf.get(node), chosen = sheet.chosen.get(card.name) ?? {};
  node.classList.toggle("left-out", !!chosen.leave_out);
  node.classList.toggle("corrected", !!(chosen.points || chosen.corners || chosen.box));
  find("input", node).checked = !!chosen.leave_out;
}

function cardNode(sheet, card, asFound) {
  const aligned = card.aligned && !(asFound && card.source);
  const picture = aligned ? card.aligned : card.source;
  const frame = element("button", {className: "frame", title: "Open", onclick: () => pick(sheet, card)});
  if (picture) {
    frame.append(element("img", {src: picture, alt: card.name}));
    frame.append(overlay(aligned ? [["points", sheet.guides]] : foundMarks(card)));
  } else {
    frame.append(element("div", {className: "none"}, "no picture"));
  }
  const tick = element("input", {type: "checkbox", ariaLabel: `Leave out ${card.name}`});
  tick.onchange = () => amend(sheet, card.name, {leave_out: tick.checked || undefined});
  const node = element("div", {className: "card"}, frame, element("label", {title: "Leave out"}, tick, card.name));
  if (card.reason) node.append(element("p", {className: "reason"}, card.reason));
  cardOf.set(node, [sheet, card]);
  showState(node);
  return node;
}

function list(holder, things, toNode, atFirst = AT_FIRST) {
  if (!holder) return;
  const grid = element("div", {className: "cards"}), more = element("button", {className: "more"});
  const extend = count => {
    grid.append(...things.slice(grid.children.length, grid.children.length + count).map(toNode));
    const left = things.length - grid.children.length;
    Object.assign(more, {hidden: !left, textContent: `Show more (${left.toLocaleString("en")} left)`});
  };
  more.onclick = () => extend(AT_ONCE);
  holder.replaceChildren(grid, more);
  extend(atFirst);
}

function pick(sheet, card) {
  const dialog = find("#picker"), stage = find(".stage", dialog), advice = find(".advice", dialog);
  const asked = card.part ? undefined : PICKS[sheet.aligner], address = card.source ?? card.link;
  const unavailable = () => {
    advice.textContent = card.reason ?? "The source is not in this page, and cannot be found from here.";
    stage.replaceChildren();
  };
  find("h3", dialog).textContent = card.name;
  find(".clear", dialog).hidden = !asked || !address;
  dialog.showModal();
  if (!address) return unavailable();

  const [width, height] = card.size, before = sheet.chosen.get(card.name)?.[asked?.key] ?? [];
  let clicks = asked?.key === "box" && before.length ? [before.slice(0, 2), before.slice(2)] : before;
  const image = element("img", {src: address, alt: card.name, onerror: unavailable});
  const frame = element("div", {className: "frame"}, image, overlay([]));
  const draw = () => {
    const picked = clicks.map(([x, y]) => [(x + 0.5) / width, (y + 0.5) / height]);
    const own = [["picked", picked], ["picked-outline", asked?.key === "corners" ? picked : [], true]];
    frame.lastChild.replaceWith(overlay(picked.length ? own : foundMarks(card)));
  };
  const set = points => {
    clicks = points;
    const value = asked.key === "box" ? clicks.flat() : clicks;
    amend(sheet, card.name, {[asked.key]: clicks.length >= asked.least ? value : undefined});
    draw();
  };
  frame.style.setProperty("--aspect", width / height);
  if (asked) frame.onclick = event => {
    const box = image.getBoundingClientRect();
    // The centre of the top left pixel is 0, 0.
    const at = [(event.clientX - box.left) / box.width * width, (event.clientY - box.top) / box.height * height];
    set([...(clicks.length < asked.most ? clicks : []), at.map(side => Math.round(10 * side - 5) / 10)]);
  };
  find(".clear", dialog).onclick = () => set([]);
  advice.textContent = asked?.advice ?? card.reason ?? "The outline shows the part that is used.";
  stage.replaceChildren(frame);
  draw();
}

function yaml(chosen) {
  const written = value => typeof value === "boolean" ? (value ? "yes" : "no") : JSON.stringify(value).replaceAll(",", ", ");
  const lines = [...chosen].map(([name, override]) => {
    const keys = Object.entries(override).map(([key, value]) => `${key}: ${written(value)}`);
    return `      ${JSON.stringify(name)}: {${keys.join(", ")}}\n`;
  });
  return lines.length ? "    overrides:\n" + lines.join("") : "    overrides: {}\n";
}

function showOverrides() {
  find("#overrides .blocks").replaceChildren(...sheets.filter(isChanged).flatMap(sheet => {
    const text = element("textarea", {readOnly: true, value: yaml(sheet.chosen), rows: Math.min(sheet.chosen.size + 2, 16)});
    const copy = element("button", {}, "Copy");
    copy.onclick = () => {
      text.select();
      copy.textContent = document.execCommand("copy") ? "Copied" : "Copy it by hand";  // works from file:
    };
    const where = sheet.overrides.length ? "in place of its overrides" : "below its images";
    return [element("p", {}, `Paste this into the series “${sheet.series}”, ${where}.`), text, copy];
  }));
  find("#overrides").showModal();
}

sheets.forEach((sheet, place) => {
  sheet.chosen = new Map(sheet.overrides);
  const members = find(`.sheet[data-sheet="${place}"]`), audit = find(`.audit[data-sheet="${place}"]`);
  const search = find("[type=search]", members), asFound = find(".as-found", members);
  const fill = () => {
    const wanted = search.value.trim().toLowerCase();
    const cards = sheet.cards.filter(card => card.name.toLowerCase().includes(wanted));
    const toNode = card => cardNode(sheet, card, asFound.checked);
    list(find(".used", members), cards.filter(card => !card.reason), toNode);
    list(find(".aside", members), cards.filter(card => card.reason), toNode);
  };
  search.oninput = asFound.onchange = fill;
  asFound.checked = sheet.aligner === "page";  // whose outline lies outside the aligned picture
  find(".marked", members).onchange = event => members.classList.toggle("unmarked", !event.target.checked);
  fill();
  const nodeAt = index => cardNode(sheet, sheet.cards[index], false);
  audit.classList.add("unmarked");
  list(find(".outliers", audit), sheet.outliers, nodeAt, 9);
  list(find(".twins", audit), sheet.twins, pair => element("div", {className: "pair"}, ...pair.map(nodeAt)), 8);
});

for (const image of document.querySelectorAll(".picture, .blur")) {
  image.onclick = () => {
    Object.assign(find("#enlarged img"), {src: image.src, alt: image.alt});
    find("#enlarged").showModal();
  };
  image.onkeyup = event => event.key === "Enter" && image.click();
}
for (const closer of document.querySelectorAll("dialog .close, #enlarged")) {
  closer.onclick = () => closer.closest("dialog").close();
}
find("#open-overrides").onclick = showOverrides;
find("#print-labels").onclick = () => {
  document.body.classList.add("only-labels");
  print();
};
addEventListener("afterprint", () => document.body.classList.remove("only-labels"));
