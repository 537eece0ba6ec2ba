const KINDS = { unclear: "unclear", out_of_scope: "off topic", unknown_word: "unknown word" };
const REMEDY =
  "If people have another word for a feature, add it to the description's “words”. For a question that comes often, " +
  "add one of its “answers”. Then add the system again: both reach earlier cases too.";

async function unclear({ done = false }) {
  const { messages, groups } = await call(`unclear?done=${done}`);
  const byId = new Map(messages.map((message) => [message.id, message]));
  const rows = groups.map((ids) => {
    const [latest, ...others] = ids.map((id) => byId.get(id));
    const mark = async () => {
      await call("unclear/done", { messages: ids, done: !done });
      await show();
      announce(`“${latest.text}” is ${done ? "listed again" : "marked as done"}.`);
    };
    const more = el("details", {}, el("summary", {}, `${others.length} more like it`), el("ul", {}, others.map((one) => el("li", {}, messageLink(one)))));
    const systems = [...new Set(ids.map((id) => byId.get(id).system).filter(Boolean))].join(", ");
    return [[messageLink(latest), others.length > 0 && more], systems, KINDS[latest.kind], age(latest.at), action(done ? "List again" : "Mark as done", mark)];
  });
  return card(
    title(done ? "Messages that are dealt with" : "Messages that were not understood"),
    el("p", { class: "eyebrow" }, REMEDY),
    rows.length ? table(["Message", "System", "Taken as", "Sent", "Action"], rows) : el("p", {}, "There are none."),
    el("p", {}, done ? el("a", { href: "#unclear" }, "Show those that are left") : el("a", { href: "#done" }, "Show those that are done")),
  );
}

function messageLink({ id, text }) {
  return el("a", { class: "brief", href: `#message/${id}` }, text);
}

async function messageView(id) {
  const { text, at, conversation, turns } = await call(`unclear/${encodeURIComponent(id)}`);
  const heading = [title("The conversation"), el("p", { class: "eyebrow" }, conversation)];
  return transcript(turns, heading, (turn) => turn.at === at && turn.text === text);
}
