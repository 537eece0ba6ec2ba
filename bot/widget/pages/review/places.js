// The address's fragment is the place: nothing for the queue, "unclear", or a request's reference.

const KEY = "askwhy:key";
const [view, status, places] = ["view", "status", "places"].map((id) => document.getElementById(id));
const call = (path, body) => attempt(`api/${path}`, body, sessionStorage.getItem(KEY));
const when = (at) => el("time", { datetime: at }, new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));
const card = (...content) => el("section", { class: "card" }, ...content);
const title = (text) => el("h1", { tabindex: -1 }, text);

function table(headings, rows) {
  const cells = (tag, row) => el("tr", {}, row.map((cell) => el(tag, {}, cell)));
  return el("table", {}, cells("th", headings), rows.map((row) => cells("td", row)));
}

/** A form that keeps what was typed if `take` is refused. */
function form(label, field, action, take) {
  const submit = async (event) => {
    event.preventDefault();
    await take(field.value.trim()).catch((error) => (status.textContent = error.message));
  };
  return el("form", { on: { submit } }, el("label", { for: field.id }, label), field, el("button", {}, action));
}

function signIn() {
  const field = el("input", { id: "key", type: "password", required: true, pattern: "\\s*\\w+\\s*", autocomplete: "off" });
  const take = (key) => {
    sessionStorage.setItem(KEY, key);
    return show();
  };
  const hint = el("p", {}, "An operator's key with the scope “reviews” opens this page.");
  return el("div", { class: "narrow" }, card(title("Sign in"), hint, form("Key", field, "Sign in", take)));
}

async function queue() {
  const rows = (await call("reviews")).reviews.map((review) => [
    el("a", { href: `#${review.reference}` }, review.reference),
    when(review.requested_at),
    [review.system, review.case].filter(Boolean).join(" · "),
    el("span", { class: "words" }, review.dispute),
  ]);
  const headings = ["Reference", "Requested", "Case", "What they wrote"];
  return card(title("Open requests"), rows.length ? table(headings, rows) : el("p", {}, "Nobody is waiting."));
}

async function unclear() {
  const rows = (await call("unclear")).messages.map(({ text, system, intent, at }) => [
    text,
    system,
    intent === "unclear" ? "unclear" : "off topic",
    when(at),
  ]);
  const hint = "If people have another word for a feature, add it to the description's “words”, and add the system again.";
  const listed = rows.length ? table(["Message", "System", "Taken as", "Sent"], rows) : el("p", {}, "There are none.");
  return card(title("Messages that were not understood"), el("p", { class: "eyebrow" }, hint), listed);
}

async function one(reference) {
  const path = `reviews/${encodeURIComponent(reference)}`;
  const review = await call(path);
  const send = async (answer) => {
    await call(`${path}/answer`, { answer });
    await show();
    status.textContent = "The answer is in their conversation, and the request is closed.";
  };
  const outcome = review.closed_at
    ? [el("h2", {}, `Answered by ${review.answered_by}`), el("blockquote", { class: "words" }, review.answer)]
    : form("Your answer", el("textarea", { id: "answer", required: true }), "Answer and close", send);
  const request = card(
    el("p", { class: "eyebrow" }, [review.system, review.case].filter(Boolean).join(" · "), " · ", when(review.requested_at)),
    title(`Request ${review.reference}`),
    el("blockquote", { class: "words" }, review.dispute || "They asked for a person, and added nothing."),
    outcome,
  );
  const transcripts = review.conversations.map(transcript);
  return el("div", { class: "columns" }, el("div", {}, request, review.record && record(review.record)), el("div", {}, transcripts));
}

function record({ version, model_says, recorded, reasons, details }) {
  const rows = details.map(({ label, value, stated }) => [label, value, stated && el("mark", {}, stated)]);
  return card(
    el("h2", {}, "The case"),
    el("p", {}, `The model (version ${version}) says: ${model_says}.`, recorded && ` On record: ${recorded}.`),
    reasons.map((reason) => el("blockquote", {}, reason)),
    table(["Detail", "On record", "They say"], rows),
  );
}

function transcript({ id, turns }) {
  const reply = ({ text, chart }, explanation) =>
    el("div", { class: "said" }, text, chart && el("small", {}, chart.alt), explanation && el("small", {}, `Explanation ${explanation}`));
  const said = turns.flatMap(({ text, messages, explanation }) => [
    text && el("div", { class: "said person" }, text),
    ...messages.map((message, at) => reply(message, at === messages.length - 1 && explanation)),
  ]);
  return card(el("h2", {}, "The conversation"), el("p", { class: "eyebrow" }, id), said);
}

async function show() {
  const place = location.hash.slice(1);
  status.textContent = "";
  try {
    const shown = await (!sessionStorage.getItem(KEY) ? signIn() : !place ? queue() : place === "unclear" ? unclear() : one(place));
    if (place === location.hash.slice(1)) view.replaceChildren(shown);
  } catch (error) {
    if (error.status === 401) sessionStorage.removeItem(KEY);
    view.replaceChildren(...(error.status === 401 ? [signIn()] : []));
    status.textContent = error.message;
  }
  places.hidden = !sessionStorage.getItem(KEY);
  view.querySelector("h1")?.focus();
}

document.getElementById("leave").addEventListener("click", () => {
  sessionStorage.removeItem(KEY);
  show();
});
window.addEventListener("hashchange", show);
show();
