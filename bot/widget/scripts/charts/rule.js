function drawRule({ conditions, outcome, tone }) {
  const step = (word, content) => el("div", { class: "step" }, el("span", { class: "joint" }, word), content);
  return el(
    "div",
    { class: "rule" },
    conditions.map((condition, index) => step(index ? t("charts.and") : t("charts.if"), el("div", { class: "condition" }, condition))),
    step(
      conditions.length ? t("charts.then") : t("charts.all"),
      el("div", { class: "outcome", "data-tone": tone }, toneMark(tone), el("span", {}, outcome)),
    ),
  );
}
