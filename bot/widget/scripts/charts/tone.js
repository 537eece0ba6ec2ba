// Each tone has a shape as well as a colour, for those who cannot tell the colours apart.

const TONE_ICONS = { good: "tick", bad: "cross", neutral: "dash" };

function toneIcon(tone) {
  return icon(TONE_ICONS[tone] ?? "dash");
}

function toneMark(tone) {
  return el("span", { class: "tone-mark", "data-tone": tone }, toneIcon(tone));
}

/** The legend's entries that are in use, each with the tone of the items on its side of zero. */
function legendEntries(legend, items) {
  return [
    { side: "left", item: items.find(({ length }) => length < 0) },
    { side: "right", item: items.find(({ length }) => length > 0) },
  ]
    .filter(({ side, item }) => item && legend?.[side])
    .map(({ side, item }) => ({ side, tone: item.tone, text: legend[side] }));
}
