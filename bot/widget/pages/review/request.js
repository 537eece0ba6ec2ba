const CANNOT_SEE = "They cannot see an answer, because their link has expired or was withdrawn.";

async function requestView(reference) {
  const path = `reviews/${encodeURIComponent(reference)}`;
  const review = await call(path);
  const summary = card(
    el("p", { class: "eyebrow" }, caseOf(review), " · ", when(review.requested_at)),
    title(`Request ${review.reference}`),
    el("p", {}, badges(review)),
    el("blockquote", { class: "words", lang: review.dispute ? review.language : null }, review.dispute || "They asked for a person, and added nothing."),
    review.added.length > 0 && el("h2", {}, "Added since"),
    review.added.map(({ text, at }) => el("blockquote", { class: "words" }, text, el("small", {}, when(at)))),
    review.kind === "erasure" && !review.closed_at && erasureHint(review),
    !review.can_be_read && unreachable(review, path),
    review.closed_at ? closing(review) : answerForm(review, path),
  );
  const transcripts = review.conversations.map(({ id, turns }) =>
    transcript(turns, [el("h2", {}, "The conversation"), el("p", { class: "eyebrow" }, id)]),
  );
  return el("div", { class: "columns" }, el("div", {}, summary, review.record && record(review.record)), el("div", {}, transcripts));
}

function answerForm(review, path) {
  const field = el("textarea", { id: "answer", required: true, on: { input: () => drafts.set(review, field.value) } });
  field.value = drafts.get(review.reference);
  const answering = form("Your answer", field, "Answer and close", async (answer) => {
    const { can_be_read } = await call(`${path}/answer`, { answer });
    await show();
    announce(can_be_read ? "The answer is in their conversation, and the request is closed." : `The request is closed. ${CANNOT_SEE}`);
  });
  return [answering, el("p", { class: "eyebrow" }, "A draft is kept in this browser until you send it or sign out.")];
}

function closing({ withdrawn, answered_by, answer, closed_at }) {
  if (withdrawn) return el("p", {}, "They withdrew it on ", when(closed_at), ".");
  return [el("h2", {}, `Answered by ${answered_by}`), el("blockquote", { class: "words" }, answer, el("small", {}, when(closed_at)))];
}

function erasureHint(review) {
  const what = review.case ? "--case and this case's id" : "--conversation and the id on this page";
  return el("p", { class: "warning" }, `An answer erases nothing. For that, run “askwhy erase” with ${what}.`);
}

function unreachable({ needs_link }, path) {
  const issue = async () => {
    const { link } = await call(`${path}/link`, {});
    const field = el("input", { id: "link", readonly: true, value: link });
    warning.replaceChildren(el("label", { for: "link" }, "Send them this link. It is shown only once."), field);
    field.select();
  };
  const remedy = needs_link ? action("Make a new link", issue) : el("p", {}, "Please reach them in another way.");
  const warning = el("div", { class: "warning" }, el("p", {}, CANNOT_SEE), remedy);
  return warning;
}

function record({ version, model_says, recorded, reasons, details }) {
  const disputedFirst = details.toSorted((one, other) => Boolean(other.stated) - Boolean(one.stated));
  const rows = disputedFirst.map(({ label, value, stated }) => [label, value, stated && el("mark", {}, stated)]);
  return card(
    el("h2", {}, "The case"),
    el("p", {}, recorded && `On record: ${recorded}. `, `The model (version ${version}) says: ${model_says}.`),
    reasons.map((reason) => el("blockquote", {}, reason)),
    table(["Detail", "On record", "They say"], rows, ""),
  );
}
