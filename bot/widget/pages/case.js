// The link's token is the address's fragment. The page shows what the chat is about, so the two cannot disagree.

const INCOMPLETE = "This address is incomplete. Please open the whole link from your letter.";
const link = location.hash.slice(1);
const chat = new Chat(link ? new Conversation(BASE, { link }) : new MissingLink(INCOMPLETE, OPERATOR.contact), follow);
let shown;

async function follow(subject) {
  const wanted = JSON.stringify(subject);
  if (wanted === shown) return;
  shown = wanted;
  if (!subject) return showNoCase(null, "Your decision", "It cannot be shown here. The message in the chat says why.");
  const found = await chat.conversation.read("/case").catch(() => null);
  if (wanted !== shown) return;
  if (!found) {
    shown = undefined; // so that the next reply tries again
    showNoCase(null, "Your decision", "The details cannot be shown just now. You can ask the assistant for them.");
  } else if (found.case) showCase(found.system, found.case);
  else showNoCase(found.system, "No case chosen", "Give the assistant an id, or ask how the model decides in general.");
  byId("version").textContent = found?.case?.decided_by === "model" ? `Model version ${found.case.version}` : "";
}

applyBrand(document.documentElement, OPERATOR.colour);
mount(chat, byId("chat"), OPERATOR);
window.addEventListener("hashchange", () => location.reload());
