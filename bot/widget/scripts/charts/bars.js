function drawBars({ bars, legend }) {
  const left = Math.max(0, ...bars.map((bar) => -bar.length));
  const right = Math.max(0, ...bars.map((bar) => bar.length));
  // Zero sits where both sides just fit, so bars that all point one way get the whole width.
  const zero = left && left / (left + right);
  const span = Math.max(1, left + right);

  const keys = legendEntries(legend, bars).map(({ side, tone, text }) =>
    el("span", { class: `key ${side}` }, toneMark(tone), text),
  );
  // Where every bar has the legend's one tone, a mark on each would only repeat it.
  const marked = keys.length !== 1 || bars.some(({ tone }) => tone !== bars[0].tone);
  const rows = bars.map(({ label, value, length, tone, note }) => {
    const place = length < 0 ? { right: percent(1 - zero) } : { left: percent(zero) };
    return el(
      "div",
      { class: marked ? "bar-row marked" : "bar-row", "data-tone": tone },
      marked && toneMark(tone),
      el("div", { class: "pair" }, el("span", { class: "label" }, label), el("span", { class: "value" }, value)),
      el(
        "div",
        { class: left && right ? "track two-sided" : "track", style: { "--zero": percent(zero) } },
        el("span", {
          class: length < 0 ? "bar left" : "bar right",
          style: { ...place, width: percent(Math.abs(length) / span) },
        }),
      ),
      note ? el("span", { class: "note" }, note) : null,
    );
  });
  return el("div", { class: "bars" }, keys.length > 0 && el("div", { class: "legend" }, keys), rows);
}
