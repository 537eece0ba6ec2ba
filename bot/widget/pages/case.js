// The link's token is the address's fragment. The page shows what the chat is about, so the two cannot disagree.

const link = location.hash.slice(1);
firstLanguage();
const conversation = link ? new Conversation(BASE, { link }) : new MissingLink(t("page.incomplete"), OPERATOR.contact);
const chat = new Chat(conversation, follow);
let shown;

async function follow(subject) {
  const wanted = JSON.stringify(subject);
  if (wanted === shown) return;
  shown = wanted;
  if (!subject) return showNoCase(null, t("page.your_decision"), t("page.closed"));
  const found = await chat.conversation.read("/case").catch(() => null);
  if (wanted !== shown) return;
  if (!found) {
    shown = undefined; // so that the next reply tries again
    showNoCase(null, t("page.your_decision"), t("page.not_now"));
  } else if (found.case) showCase(found.system, found.case);
  else showNoCase(found.system, t("page.no_case"), t("page.give_an_id"));
  byId("version").textContent = found?.case?.decided_by === "model" ? t("page.version", found.case) : "";
}

labelled(document, () => {
  document.documentElement.lang = language;
  document.title = `${t("page.title")} \u00b7 ${OPERATOR.name}`;
});
showNoCase(null, t("page.your_decision"), "");
applyBrand(document.documentElement, OPERATOR.colour);
mount(chat, byId("chat"), OPERATOR);
window.addEventListener("hashchange", () => location.reload());
