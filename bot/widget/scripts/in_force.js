/** The limits and what-ifs that hold at the moment. `onRemove` gets the one whose cross is pressed. */
class InForce {
  constructor(onRemove) {
    this.onRemove = onRemove;
    this.node = named(el("ul", { class: "in-force", hidden: true }), "widget.in_force");
    this.busy = false;
  }

  show(items) {
    const chip = (item) => {
      const click = () => this.busy || this.onRemove(item);
      const remove = el("button", { type: "button", "aria-label": item.label, on: { click } }, icon("cross"));
      return el("li", { "data-kind": item.kind }, el("span", {}, item.text), remove);
    };
    this.node.replaceChildren(...items.map(chip));
    this.node.hidden = items.length === 0;
  }

  setBusy(busy) {
    this.busy = busy;
    for (const button of this.node.querySelectorAll("button")) button.setAttribute("aria-disabled", String(busy));
  }
}
