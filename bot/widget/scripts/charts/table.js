function drawTable({ columns, rows }) {
  const row = ([heading, ...cells]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, heading),
      cells.map((cell) => el("td", {}, cell)),
    );
  const table = el(
    "table",
    { "data-columns": columns.length },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        columns.map((column) => el("th", { scope: "col" }, column)),
      ),
    ),
    el("tbody", {}, rows.map(row)),
  );
  return el("div", { class: "table-frame" }, table);
}
