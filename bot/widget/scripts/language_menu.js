/** A menu of the languages on offer, which is hidden while there is only one. `onChoice` gets a code and a name. */
class LanguageMenu {
  constructor(onChoice) {
    const change = () => {
      const code = this.select.value;
      this.select.value = language;
      if (!this.busy) onChoice(code, LANGUAGES[code].name);
    };
    this.select = named(el("select", { on: { change } }), "widget.language");
    const code = labelled(el("span", { "aria-hidden": "true" }), (node) => (node.textContent = language.toUpperCase()));
    this.node = el("div", { class: "control language", hidden: true }, icon("globe"), code, this.select);
    this.busy = false;
  }

  show(codes) {
    this.select.replaceChildren(...codes.map((code) => el("option", { value: code, lang: code }, LANGUAGES[code].name)));
    this.select.value = language;
    this.node.hidden = codes.length < 2;
  }
}
