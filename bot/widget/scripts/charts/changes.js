function drawChanges({ options, caption = t("charts.needed") }) {
  const state = (kind, label, value) => el("div", { class: kind }, el("small", {}, label), value);
  const change = ({ label, now, needed }) =>
    el(
      "div",
      { class: "change" },
      el("div", { class: "label" }, label),
      state("now", t("charts.now"), now),
      icon("arrow"),
      state("needed", caption, needed),
    );
  const option = ({ title, changes }) =>
    el("div", { class: "option" }, title ? el("div", { class: "eyebrow" }, title) : null, changes.map(change));
  return el("div", { class: "changes" }, options.map(option));
}
