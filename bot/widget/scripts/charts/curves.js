function drawCurves({ axis, curves }) {
  const curve = ({ label, kind, points, here }) =>
    el(
      "div",
      { class: "curve" },
      el("div", { class: "label" }, label),
      (kind === "levels" ? drawLevels : drawLine)(points, here, axis),
    );
  return el("div", { class: "curves" }, el("div", { class: "axis-title" }, axis.title), curves.map(curve));
}

// Only the line is SVG, stretched to fit. Labels and the dot are HTML, so they wrap and keep their size.
function drawLine(points, here, axis) {
  const first = points[0];
  const last = points.at(-1);
  const across = ({ x }) => (last.x === first.x ? 0.5 : (x - first.x) / (last.x - first.x));
  const line = points.map((point) => `${100 * across(point)},${100 * (1 - point.y)}`).join(" ");
  const own = points[here];
  return el(
    "div",
    { class: "line-chart" },
    el("div", { class: "ticks upright" }, el("span", {}, axis.high), el("span", {}, axis.low)),
    el(
      "div",
      { class: "plot" },
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
        svg("polygon", { points: `${100 * across(first)},100 ${line} ${100 * across(last)},100` }),
        svg("polyline", { points: line }),
      ),
      own && el("span", { class: "drop", style: { left: percent(across(own)), height: percent(own.y) } }),
      own && el("span", { class: "dot own", style: { left: percent(across(own)), top: percent(1 - own.y) } }),
    ),
    el("div", { class: "ticks" }, el("span", {}, first.label), el("span", {}, last.label)),
    own &&
      el(
        "div",
        { class: "own-value" },
        el("span", { class: "you", style: { "--at": percent(across(own)) } }, `${t("charts.you")}: ${own.label}`),
      ),
  );
}

function drawLevels(points, here, axis) {
  const row = ({ label, y }, index) => [
    el("div", { class: "level" }, label, " ", index === here && el("span", { class: "you" }, t("charts.you"))),
    el(
      "div",
      { class: "rail", style: { "--at": percent(y) } },
      el("span", { class: index === here ? "dot own" : "dot" }),
    ),
  ];
  return el(
    "div",
    { class: "levels" },
    points.flatMap(row),
    el("div", { class: "ticks" }, el("span", {}, axis.low), el("span", {}, axis.high)),
  );
}
