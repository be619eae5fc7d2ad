// Without this script the whole table is shown. With it, rows come a batch at a time, so a large suite stays quick.
// The filters and the number of rows are kept in the URL, for Back, for a reload and for a link.
document.documentElement.classList.add("scripted");
document.addEventListener("DOMContentLoaded", () => {
  const BATCH = 300;
  const FILTERS = ["search", "status", "contract", "tag", "agreement"];
  const element = (id) => document.getElementById(id);
  const groups = [...element("results").children].map((section) => ({
    section,
    rows: [...section.querySelector("tbody").rows].map((row) => {
      const name = row.cells[0].firstElementChild;
      return { row, name, worst: name.getAttribute("href"), text: row.cells[0].textContent.toLowerCase() };
    }),
  }));
  let limit = BATCH;

  function resultWith(row, status) {
    const fits = (own) => (status === "attention" ? own !== "pass" && own !== "known" : own === status);
    return [...row.getElementsByClassName("result")].find((each) => fits(each.dataset.status));
  }

  function filter() {
    const values = FILTERS.map((id) => element(id).value);
    const [search, status, contract, tag, agreement] = values;
    const words = search.toLowerCase().split(/\s+/);
    let matching = 0, total = 0;
    for (const { section, rows } of groups) {
      const before = matching;
      for (const { row, name, worst, text } of rows) {
        const result = status && resultWith(row, status);
        const matches = words.every((word) => text.includes(word)) && (!status || Boolean(result)) &&
          (!tag || row.dataset.tags.split(" ").includes(tag)) && (!contract || section.dataset.contract === contract) &&
          (!agreement || row.dataset.agreement === agreement);
        const target = result ? result.firstElementChild.getAttribute("href") : worst;
        if (name.getAttribute("href") !== target) name.setAttribute("href", target);
        matching += matches;
        row.hidden = !matches;
        row.classList.toggle("later", matching > limit);
      }
      total += rows.length;
      section.hidden = matching === before;
      section.classList.toggle("later", before >= limit);
    }
    for (const digest of document.querySelectorAll(".digest")) digest.hidden = values.some(Boolean);
    element("shown").value = `${matching} of ${total} match`;
    element("more").hidden = matching <= limit;
  }

  function change(rowsShown) {
    limit = rowsShown;
    const state = new URLSearchParams(FILTERS.map((id) => [id, element(id).value]).filter(([, value]) => value));
    if (limit > BATCH) state.set("rows", limit);
    history.replaceState(null, "", `#${state}`);
    filter();
  }

  function restore() {
    const state = new URLSearchParams(location.hash.slice(1));
    for (const id of FILTERS) element(id).value = state.get(id) ?? "";
    limit = Math.max(BATCH, Number(state.get("rows")) || 0);
    filter();
  }

  element("filters").addEventListener("input", () => change(BATCH));
  element("filters").addEventListener("submit", (event) => event.preventDefault());
  element("more").addEventListener("click", () => change(limit * 3));
  window.addEventListener("pageshow", restore);
  window.addEventListener("hashchange", restore);
  restore();
});
