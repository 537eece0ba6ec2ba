// The link's token is the address's fragment.

if (location.hash.length > 1) {
  document.body.append(el("script", { src: "widget.js", "data-link": location.hash.slice(1), "data-target": "#chat" }));
} else {
  const advice = "This address is incomplete. Please open the whole link from your letter.";
  document.getElementById("chat").append(el("p", { class: "card" }, advice));
}
window.addEventListener("hashchange", () => location.reload());
