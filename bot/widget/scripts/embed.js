/** Builds the widget that a script tag describes in its data attributes. */
function embed(script, operator) {
  if (document.readyState === "loading") {
    document.addEventListener("DOMContentLoaded", () => embed(script, operator));
    return;
  }
  const { system, case: caseId, link, target, name, colour, scheme } = script.dataset;
  const given = firstLanguage(script.dataset.language);
  // An empty attribute, as a template leaves it, means the same as none. But a case's own page must show no other.
  const topic = link ? { link } : { system: system || undefined, case: caseId || undefined };
  const conversation =
    link?.trim() === ""
      ? new MissingLink(t("widget.no_link"), operator.contact)
      : new Conversation(new URL(".", script.src).href, topic, given);
  const look = { name: name || operator.name, colour: colour || operator.colour, scheme };
  mount(new Chat(conversation), target && findTarget(target), look);
}

/** Shows a chat in `container`, or without one floating over the page. */
function mount(chat, container, { name, colour, scheme }) {
  const host = container
    ? isolate(renderPanel(chat, name, "region"), "inline", scheme)
    : isolate(renderFloating(chat, name), "floating", scheme);
  applyBrand(host.shadowRoot.firstElementChild, colour);
  (container || document.body).append(host);
  // The floating panel waits to be opened, so that a visit to the page starts no conversation.
  if (container) chat.show();
}

function findTarget(selector) {
  try {
    const container = document.querySelector(selector);
    if (container) return container;
  } catch {
    // A malformed selector matches nothing.
  }
  console.warn(`Askwhy: nothing matches data-target "${selector}", so the chat floats instead.`);
  return null;
}
