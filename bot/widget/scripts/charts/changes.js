function drawChanges({ options }) {
  const state = (kind, caption, value) => el("div", { class: kind }, el("small", {}, caption), value);
  const change = ({ label, now, needed }) =>
    el(
      "div",
      { class: "change" },
      el("div", { class: "label" }, label),
      state("now", "Now", now),
      icon("arrow"),
      state("needed", "Needed", needed),
    );
  const option = ({ title, changes }) =>
    el("div", { class: "option" }, title ? el("div", { class: "eyebrow" }, title) : null, changes.map(change));
  return el("div", { class: "changes" }, options.map(option));
}
