const LONGEST_MESSAGE = 2000;

/** The box that the person types in. `onSend` gets only text that is worth sending. `above` is shown over it. */
class Composer {
  constructor(onSend, above) {
    this.onSend = onSend;
    this.input = el("textarea", {
      rows: 1,
      "aria-describedby": "hint",
      enterkeyhint: "send",
      on: { input: () => this.refresh(), keydown: (event) => this.pressed(event) },
    });
    labelled(named(this.input, "widget.message"), () => (this.input.placeholder = t("widget.placeholder")));
    this.hint = el("p", { id: "hint", class: "hint", role: "alert" });
    this.button = el(
      "button",
      { type: "button", class: "send", on: { click: () => this.submit() } },
      icon("send"),
    );
    named(this.button, "widget.send");
    const field = el("div", { class: "field" }, this.input, this.button);
    this.node = el("div", { class: "composer" }, above, this.hint, field);
    this.busy = false;
  }

  get text() {
    return this.input.value.trim();
  }

  set text(value) {
    this.input.value = value;
    this.refresh();
  }

  // Nothing is disabled while busy: that would drop the focus, and the person may type ahead.
  setBusy(busy) {
    this.busy = busy;
    this.button.setAttribute("aria-disabled", String(busy));
    this.refresh();
  }

  pressed(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    this.submit();
  }

  submit() {
    if (this.lengthProblem()) this.input.focus();
    else if (!this.text) this.showHint(t("widget.empty"));
    else if (this.busy) this.showHint(t("widget.busy"));
    else this.onSend(this.text);
  }

  lengthProblem() {
    // Code points, as the server counts them.
    const length = [...this.text].length;
    if (length <= LONGEST_MESSAGE) return "";
    const [has, limit] = [length, LONGEST_MESSAGE].map((count) => count.toLocaleString(language));
    return t("widget.too_long", { has, limit });
  }

  refresh() {
    const problem = this.lengthProblem();
    this.showHint(problem);
    this.input.setAttribute("aria-invalid", String(Boolean(problem)));
    this.input.style.height = "";
    if (this.input.value && this.input.scrollHeight) this.input.style.height = `${this.input.scrollHeight}px`;
  }

  showHint(text) {
    if (this.hint.textContent !== text) this.hint.textContent = text;
  }
}
