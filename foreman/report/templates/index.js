// Without this script the whole table is shown. With it, rows come a batch at a time, so a large suite stays quick.
document.documentElement.classList.add("scripted");
document.addEventListener("DOMContentLoaded", () => {
  const BATCH = 300;
  const element = (id) => document.getElementById(id);
  const rows = [...element("results").tBodies[0].rows].map((row) => ({ row, text: row.cells[0].textContent.toLowerCase() }));
  const has = (list, wanted) => !wanted || list.split(" ").includes(wanted);
  let limit = BATCH;

  function filter() {
    const words = element("search").value.toLowerCase().split(/\s+/);
    const [status, contract, tag] = ["status", "contract", "tag"].map((id) => element(id).value);
    let matching = 0;
    for (const { row, text } of rows) {
      const matches = words.every((word) => text.includes(word)) && has(row.dataset.status, status) &&
        has(row.dataset.tags, tag) && (!contract || row.dataset.contract === contract);
      matching += matches;
      row.hidden = !matches;
      row.classList.toggle("later", matching > limit);
    }
    element("shown").value = `${matching} of ${rows.length} match`;
    element("more").hidden = matching <= limit;
  }

  element("filters").addEventListener("input", () => { limit = BATCH; filter(); });
  element("filters").addEventListener("submit", (event) => event.preventDefault());
  element("more").addEventListener("click", () => { limit *= 3; filter(); });
  window.addEventListener("pageshow", filter);
  filter();
});
