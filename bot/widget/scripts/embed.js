/** Builds the widget that a script tag describes in its data attributes. */
function embed(script, brand) {
  if (document.readyState === "loading") {
    document.addEventListener("DOMContentLoaded", () => embed(script, brand));
    return;
  }
  const { system, case: caseId, link, target, name, colour, scheme } = script.dataset;
  // An empty attribute, as a template leaves it, means the same as none.
  const topic = link ? { link } : { system: system || undefined, case: caseId || undefined };
  const chat = new Chat(new Conversation(new URL(".", script.src).href, topic));
  const title = name || brand.name;

  const container = target && findTarget(target);
  const host = container
    ? isolate(renderPanel(chat, title, "region"), "inline", scheme)
    : isolate(renderFloating(chat, title), "floating", scheme);
  applyBrand(host.shadowRoot.firstElementChild, colour || brand.colour);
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
