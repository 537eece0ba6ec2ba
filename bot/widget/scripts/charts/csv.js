const CHART_ROWS = new Map([
  ["table", ({ columns, rows, values }) => [columns, ...(values ?? rows)]],
  ["bars", ({ bars }) => [[t("charts.detail"), t("charts.value"), t("charts.length"), t("charts.note")], ...bars.map((bar) => [bar.label, bar.value, bar.length, bar.amount ?? bar.note])]],
  [
    "curves",
    ({ axis, curves }) => [
      [t("charts.detail"), t("charts.value"), t("charts.scale", axis)],
      ...curves.flatMap((curve) => curve.points.map((point) => [curve.label, point.label, point.y])),
    ],
  ],
]);

/** A button that saves a chart's figures, or null for a chart that has none. */
function csvButton(chart) {
  const rowsOf = CHART_ROWS.get(chart.type);
  if (!rowsOf) return null;
  const save = () => {
    const text = rowsOf(chart).map((row) => `${row.map(csvCell).join(",")}\r\n`);
    // The mark at the start tells a spreadsheet that it is UTF-8.
    const href = URL.createObjectURL(new Blob(["\ufeff", ...text], { type: "text/csv" }));
    el("a", { href, download: "figures.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return el("button", { type: "button", class: "csv", on: { click: save } }, t("charts.csv"));
}

/** A text that a spreadsheet would run begins with an apostrophe. */
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const wouldRun = /^(\s*[=+\-@]|[\t\r])/.test(value) && !/^-?[\d.,]+$/.test(value);
  return `"${wouldRun ? "'" : ""}${value.replaceAll('"', '""')}"`;
}
