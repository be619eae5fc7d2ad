// Without this script the whole table is shown. With it, rows come a batch at a time, so a large suite stays quick.
// The filters and the number of rows are kept in the URL, for Back, for a reload and for a link.
document.documentElement.classList.add("scripted");
document.addEventListener("DOMContentLoaded", () => {
  const BATCH = 300;
  const FILTERS = ["search", "status", "contract", "tag", "agreement"];
  const element = (id) => document.getElementById(id);
  const rows = [...element("results").tBodies[0].rows].map((row) => {
    const name = row.cells[0].firstElementChild;
    return { row, name, worst: name.getAttribute("href"), text: row.cells[0].textContent.toLowerCase() };
  });
  let limit = BATCH;

  function filter() {
    const [search, status, contract, tag, agreement] = FILTERS.map((id) => element(id).value);
    const words = search.toLowerCase().split(/\s+/);
    let matching = 0;
    for (const { row, name, worst, text } of rows) {
      const cell = status && [...row.cells].find((each) => each.dataset.status === status);
      const matches = words.every((word) => text.includes(word)) && (!status || Boolean(cell)) &&
        (!tag || row.dataset.tags.split(" ").includes(tag)) && (!contract || row.dataset.contract === contract) &&
        (!agreement || row.dataset.agreement === agreement);
      const target = cell ? cell.firstElementChild.getAttribute("href") : worst;
      if (name.getAttribute("href") !== target) name.setAttribute("href", target);
      matching += matches;
      row.hidden = !matches;
      row.classList.toggle("later", matching > limit);
    }
    element("shown").value = `${matching} of ${rows.length} match`;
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
