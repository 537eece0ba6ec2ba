// What the reviewer's views have in common.

const KEY = "askwhy:key";
const [view, status, places] = ["view", "status", "places"].map((id) => document.getElementById(id));
const call = (path, body) => attempt(`api/${path}`, body, sessionStorage.getItem(KEY));
const card = (...content) => el("section", { class: "card" }, ...content);
const title = (text) => el("h1", { tabindex: -1 }, text);
const badge = (text, kind = "") => el("span", { class: `badge ${kind}` }, text);
const exactly = (at) => new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const when = (at) => el("time", { datetime: at }, exactly(at));

function age(at) {
  const minutes = Math.max(0, (Date.now() - new Date(at)) / 60_000);
  const [count, unit] = minutes < 60 ? [minutes, "minute"] : minutes < 2880 ? [minutes / 60, "hour"] : [minutes / 1440, "day"];
  const told = minutes < 1 ? "just now" : new Intl.RelativeTimeFormat("en").format(-Math.floor(count), unit);
  return el("time", { datetime: at, title: exactly(at) }, told);
}

/** On a phone each row is a block, whose cells take their headings from `data-heading`. */
function table(headings, rows, kind = "stacking") {
  const cells = (row) => row.map((cell, at) => el("td", { "data-heading": headings[at] }, cell));
  return el(
    "table",
    { class: kind },
    el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)))),
    el("tbody", {}, rows.map((row) => el("tr", {}, cells(row)))),
  );
}

/** Runs `work`, and says why if it is refused. */
function tell(work) {
  return async (event) => {
    event.preventDefault();
    try {
      await work();
    } catch (error) {
      announce(error.message);
    }
  };
}

function announce(text) {
  status.textContent = text;
  if (text) status.scrollIntoView({ block: "nearest" });
}

/** A form that keeps what was typed if `take` is refused. */
function form(label, field, action, take, attributes = {}) {
  const on = { submit: tell(() => take(field.value.trim())) };
  return el("form", { ...attributes, on }, el("label", { for: field.id }, label), field, el("button", {}, action));
}

function action(label, work) {
  return el("button", { type: "button", class: "quiet", on: { click: tell(work) } }, label);
}

function transcript(turns, heading, isMarked = () => false) {
  const reply = ({ text, chart }, explanation) =>
    el("div", { class: "said" }, text, chart && el("small", {}, chart.alt), explanation && el("small", {}, `Explanation ${explanation}`));
  const said = turns.flatMap((turn) => [
    turn.text && el("div", { class: `said person ${isMarked(turn) ? "marked" : ""}` }, turn.text),
    ...turn.messages.map((message, at) => reply(message, at === turn.messages.length - 1 && turn.explanation)),
  ]);
  return card(heading, said);
}
