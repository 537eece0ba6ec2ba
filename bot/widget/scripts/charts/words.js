function drawWords({ words, legend }) {
  const highlight = (text, tone, strength) =>
    el("mark", { "data-tone": tone, style: { "--strength": strength } }, text);
  const word = ({ text, length, tone }) => {
    if (!length) return text;
    // The spaces around a word stay plain, or neighbouring highlights would run together.
    const [, before, core, after] = /^(\s*)(.*?)(\s*)$/s.exec(text);
    return [before, highlight(core, tone, Math.min(1, Math.abs(length))), after];
  };
  const keys = legendEntries(legend, words).map(({ tone, text }) => el("span", {}, highlight(text, tone, 0.4)));
  return el(
    "div",
    { class: "words" },
    el("blockquote", {}, words.flatMap(word)),
    keys.length > 0 && el("div", { class: "legend" }, keys),
  );
}
