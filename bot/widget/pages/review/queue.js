const caseOf = (review) => [review.system, review.case].filter(Boolean).join(" · ");

function badges(review) {
  return [
    review.urgent && !review.closed_at && badge(`Urgent: ${review.distress}`, "urgent"),
    review.language !== "en" && badge(`In ${new Intl.DisplayNames("en", { type: "language" }).of(review.language)}`),
    review.kind === "erasure" && badge("Erasure"),
    review.closed_at && badge(review.withdrawn ? "Withdrawn" : "Answered"),
    !review.closed_at && drafts.get(review.reference) && badge("Draft"),
  ].filter(Boolean);
}

async function queue({ closed = false, search = "" }) {
  const { reviews } = await call(`reviews?${new URLSearchParams(search ? { search } : { closed })}`);
  const rows = reviews.map((review) => [
    [el("a", { href: `#${review.reference}` }, review.reference), ...badges(review)],
    age(review.requested_at),
    caseOf(review),
    el("span", { class: "words brief" }, review.dispute),
  ]);
  const field = el("input", { id: "search", type: "search", value: search, maxlength: 300 });
  const find = (typed) => (location.hash = typed ? `search/${encodeURIComponent(typed)}` : "");
  const none = search ? "No request has that in its reference or its case." : closed ? "None is closed yet." : "Nobody is waiting.";
  return card(
    title(search ? "Search results" : closed ? "Closed requests" : "Open requests"),
    form("Reference or case", field, "Search", find, { role: "search" }),
    rows.length ? table(["Reference", "Requested", "Case", "What they wrote"], rows) : el("p", {}, none),
  );
}
