const DRAWERS = new Map([
  ["bars", drawBars],
  ["changes", drawChanges],
  ["rule", drawRule],
  ["tree", drawTree],
  ["curves", drawCurves],
  ["table", drawTable],
  ["words", drawWords],
]);

/** A chart with its title and text equivalent. One that cannot be drawn is shown as that text alone. */
function renderChart(chart) {
  const figure = el(
    "figure",
    { class: "chart", "data-chart": chart.type, "aria-label": chart.title },
    el("figcaption", {}, chart.title),
  );
  const text = renderText(chart.alt ?? "");
  const drawing = tryDrawing(chart);
  if (!drawing) {
    figure.append(text);
    return figure;
  }
  // A screen reader does better with a real table than with its description.
  if (chart.type !== "table") fill(drawing, { role: "img", "aria-label": chart.alt }, []);
  return fill(figure, {}, [drawing, el("details", {}, el("summary", {}, t("charts.as_text")), text), csvButton(chart)]);
}

function tryDrawing(chart) {
  try {
    return DRAWERS.get(chart.type)?.(chart);
  } catch (error) {
    console.error("Askwhy could not draw a chart.", error);
    return null;
  }
}
