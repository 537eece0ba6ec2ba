// Where the floating panel fills the screen. frame.css has the same query.
const FULL_SCREEN = "(max-width: 520px), (max-height: 480px)";

/** Puts `content` in a shadow root, out of reach of the page's styles, and returns the element that holds it. */
function isolate(content, layout, scheme) {
  const host = el("askwhy-chat", { "data-layout": layout });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  // A site that has only one colour scheme can hold the widget to it.
  if (scheme === "light" || scheme === "dark") {
    const dark = [...sheet.cssRules].find((rule) => rule.conditionText === "(prefers-color-scheme: dark)");
    dark.media.mediaText = scheme === "dark" ? "all" : "not all";
  }
  const shadow = host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(labelled(el("div", { class: "widget" }, content), (node) => (node.lang = language)));
  // The page sees these events as coming from a plain element, and would take typing for its own shortcuts.
  for (const type of ["keydown", "keypress", "keyup"])
    shadow.addEventListener(type, (event) => event.stopPropagation());
  return host;
}

function renderPanel(chat, name, role, ...controls) {
  const restart = () => {
    chat.askToRestart();
    chat.focus();
  };
  return el(
    "div",
    { class: "panel", role, "aria-label": name },
    el(
      "div",
      { class: "header" },
      el("span", { class: "emblem" }, icon("chat")),
      el("div", { class: "identity" }, el("strong", {}, name), worded(el("span", {}), "widget.automated")),
      chat.languageMenu.node,
      headerButton("widget.download", "download", () => chat.download()),
      headerButton("widget.restart", "restart", restart),
      controls,
    ),
    chat.transcript.node,
    chat.composer.node,
  );
}

function headerButton(key, symbol, click) {
  const button = el("button", { type: "button", class: "control", on: { click } }, icon(symbol));
  return labelled(named(button, key), () => (button.title = t(key)));
}

function renderFloating(chat, name) {
  const setOpen = (open) => {
    panel.hidden = !open;
    launcher.hidden = open;
    if (open) chat.show();
    (open ? chat : launcher).focus();
  };
  const launcher = el(
    "button",
    { type: "button", class: "launcher", "aria-haspopup": "dialog", on: { click: () => setOpen(true) } },
    icon("chat"),
    worded(el("span", {}), "widget.launcher"),
  );
  const panel = renderPanel(
    chat,
    name,
    "dialog",
    headerButton("widget.close", "cross", () => setOpen(false)),
  );
  panel.hidden = true;
  // A click on plain text then keeps the focus inside, where Escape is heard.
  panel.tabIndex = -1;
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) setOpen(false);
    if (event.key === "Tab" && matchMedia(FULL_SCREEN).matches) wrapFocus(panel, event);
  });
  return [launcher, panel];
}

// With the page covered, Tab must not wander into it.
function wrapFocus(panel, event) {
  const buttons = [...panel.querySelectorAll("button, .language:not([hidden]) select")];
  const [from, to] = event.shiftKey ? [buttons[0], buttons.at(-1)] : [buttons.at(-1), buttons[0]];
  if (event.target !== from) return;
  event.preventDefault();
  to.focus();
}
