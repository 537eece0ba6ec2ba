// More leaves than this cannot stand side by side on a phone, so a larger tree grows down the page instead.
const MOST_LEAVES_ABREAST = 3;

function drawTree({ root }) {
  const layout = countLeaves(root) <= MOST_LEAVES_ABREAST ? "abreast" : "indented";
  return el("div", { class: `tree ${layout}` }, drawSubtree(root, null));
}

function countLeaves(node) {
  return node.question ? countLeaves(node.yes) + countLeaves(node.no) : 1;
}

function drawSubtree(node, answer) {
  return el(
    "div",
    {
      class: answer ? "branch" : "root",
      "data-on-path": Boolean(node.on_path),
      style: { "--leaves": countLeaves(node) },
    },
    answer && el("span", { class: "answer" }, answer),
    node.question ? el("div", { class: "node question" }, node.question) : drawLeaf(node),
    node.question ? el("div", { class: "fork" }, drawSubtree(node.yes, t("charts.yes")), drawSubtree(node.no, t("charts.no"))) : null,
  );
}

function drawLeaf({ outcome, tone, note, on_path }) {
  return el(
    "div",
    { class: "node leaf", "data-tone": tone },
    toneMark(tone),
    el("span", { class: "verdict" }, outcome, note ? el("span", { class: "note" }, note) : null),
    on_path ? el("span", { class: "you" }, t("charts.you")) : null,
  );
}
