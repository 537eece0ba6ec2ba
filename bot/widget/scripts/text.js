// A reply is plain text. Blank lines separate paragraphs, and a bullet or a number starts a list item.

const LIST_ITEM = /^(?:\u2022|(\d{1,2})\.) (.*)$/;

function renderText(text) {
  const blocks = [];
  let open = null;
  for (const line of text.split(/\r?\n/)) {
    if (!line.trim()) {
      open = null;
      continue;
    }
    const item = LIST_ITEM.exec(line);
    const tag = !item ? "p" : item[1] ? "ol" : "ul";
    if (open?.localName !== tag) blocks.push((open = el(tag, {})));
    if (item) open.append(el("li", { value: item[1] }, item[2]));
    else open.append(open.hasChildNodes() ? `\n${line}` : line);
  }
  return el("div", { class: "prose" }, blocks);
}
