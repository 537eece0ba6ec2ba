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
  // A wide table scrolls sideways, which the keyboard must be able to do too.
  return el("div", { class: "table-frame", ...(columns.length > 4 && { tabindex: 0 }) }, table);
}
