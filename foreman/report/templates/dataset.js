// The page holds its rows as compressed CSV, which is unpacked only when someone searches or chooses a cell.
// Their text is only ever set as text.
document.addEventListener("DOMContentLoaded", () => {
  const BATCH = 50;
  const SIGNS = { pass: "✓", fail: "✗", "off-contract": "≠", error: "!" };
  const SHOWN = /^(?:input|answer|gate|(?:expected|by) .*)$/s;
  const element = (id) => document.getElementById(id);
  if (!element("csv")) return;
  let unpacked;

  function parse(text) {
    const table = [[]];
    for (let at = 0; at < text.length; at++) {
      let end = at, cell;
      if (text[at] === '"') {
        do end = text.indexOf('"', end + 1) + 1; while (end && text[end] === '"');
        cell = text.slice(at + 1, end - 1).replaceAll('""', '"');
      } else {
        while (end < text.length && text[end] !== "," && text[end] !== "\r") end++;
        cell = text.slice(at, end);
      }
      // The CSV puts a quote before what a spreadsheet would take for a formula.
      table.at(-1).push(/^'(?:\s*[=+@＝＋－＠-]|[\t\r\n])/.test(cell) ? cell.slice(1) : cell);
      if (text[end] === "\r") table.push([]);
      at = Math.max(at, end) + (text[end] === "\r");
    }
    const [names, ...rows] = table.slice(0, -1);
    return { names, rows };
  }

  async function unpack() {
    const text = atob(element("csv").textContent), bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return parse(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text());
  }

  function make(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  // A long number would lose digits in JSON.parse.
  function laidOut(text) {
    try {
      return /^[[{]/.test(text) && !/\d{16}/.test(text) ? JSON.stringify(JSON.parse(text), null, 2) : text;
    } catch {
      return text;
    }
  }

  function rowElement(names, row) {
    const cell = (name) => row[names.indexOf(name)];
    const isWrongRelease = cell("wrong release") === "true";
    const status = isWrongRelease ? "▶ wrong release" : `${SIGNS[cell("status")]} ${cell("status")}`;
    const summary = make("summary", "", make("span", `badge ${cell("status")}`, status), " ",
      make("small", "", make("bdi", "", cell("id")), `, line ${cell("line")}`),
      make("span", "gist", make("bdi", "", cell("input").slice(0, 140))), make("span", "gist quiet", cell("detail")));
    const parts = ["input", ...names.filter((name) => name !== "input")]
      .filter((name) => SHOWN.test(name) && cell(name));
    const part = (name) =>
      make("div", "", make("dt", "", name), make("dd", "", make("pre", "prose", laidOut(cell(name)))));
    return make("details", "row", summary, make("dl", "", ...parts.map(part)));
  }

  function list(target, names, rows) {
    const more = make("button", "", "Show more");
    let shown = 0;
    const show = () => {
      more.before(...rows.slice(shown, (shown += BATCH)).map((row) => rowElement(names, row)));
      more.hidden = shown >= rows.length;
    };
    more.addEventListener("click", show);
    target.replaceChildren(make("p", "quiet", `${rows.length.toLocaleString("en")} found.`), more);
    show();
  }

  async function search() {
    const { names, rows } = await (unpacked ??= unpack());
    const query = element("search").value.trim();
    element("listed").hidden = Boolean(query);
    if (!query) return element("found").replaceChildren();
    const words = query.split(/\s+/).map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
    const found = rows.filter((row) => words.every((word) => row.some((cell) => word.test(cell))));
    list(element("found"), names, found.sort((one, other) => (other[0] === query) - (one[0] === query)));
  }

  async function showCell(event) {
    const link = event.target.closest("a[data-expected]");
    if (!link) return;
    event.preventDefault();
    const { names, rows } = await (unpacked ??= unpack());
    const { expected, got } = link.dataset, { field } = link.closest("section").dataset;
    const [label, answer] = ["expected", "got"].map((kind) => names.indexOf(`${kind} ${field}`));
    element("cell-title").replaceChildren("Labelled ", make("bdi", "", expected), ", answered ",
      make("bdi", "", got || "off-contract"));
    list(element("cell-rows"), names, rows.filter((row) => row[label] === expected && row[answer] === got));
    element("cell").showModal();
  }

  element("finder").hidden = false;
  element("finder").addEventListener("input", search);
  element("finder").addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("click", showCell);
});
