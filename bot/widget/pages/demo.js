// The address holds the choice: no `case` means the system's example, and an empty one means no case.

const byId = (id) => document.getElementById(id);
const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);
let loading = null;

async function showChoice() {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  const onOutage = () =>
    showWaiting("Askwhy is starting up", "This can take a minute or two. The page will open by itself.", false);
  const get = (...path) => request(["api", ...path.map(encodeURIComponent)].join("/"), { signal, onOutage });
  try {
    const { systems } = await get("systems");
    if (systems.length === 0) return showWaiting("Nothing to show yet", "This server has no public system.", true);
    const query = new URLSearchParams(location.search);
    const name = query.get("system") || systems[0].name;
    const system = systems.find((candidate) => candidate.name === name);
    if (!system) return showUnknownSystem(systems, name);

    const caseId = query.get("case") ?? String(system.example ?? "");
    const [listing, found] = await Promise.all([
      get("systems", name, "cases"),
      caseId ? get("systems", name, "cases", caseId).catch(keepRefusalOfCase) : null,
    ]);
    const record = found instanceof Refusal ? null : found;
    showPicker(systems, system, listing, record);
    showDecision(system, record, found instanceof Refusal ? found.message : null);
    showDetails(record);
    byId("credit").textContent = system.credit ? `Data: ${system.credit}` : "";
    byId("waiting").hidden = true;
    byId("portal").hidden = false;
    showChat(system, record);
  } catch (error) {
    if (!signal.aborted) showWaiting("Askwhy is not answering", error.message, true);
  }
}

function keepRefusalOfCase(error) {
  if (error.isAboutAccess || error.isAboutInput) return error;
  throw error;
}

function showWaiting(title, text, hasStopped) {
  if (byId("waiting-title").textContent !== title) {
    byId("waiting-title").textContent = title;
    byId("waiting-text").textContent = text;
  }
  byId("waiting").classList.toggle("busy", !hasStopped);
  byId("retry").hidden = !hasStopped;
  byId("waiting").hidden = false;
  byId("portal").hidden = true;
}

function showUnknownSystem(systems, name) {
  showPicker(systems, { name, subject: "case" }, { cases: [] }, null);
  showWaiting("No such system", `There is no system called "${name}". Please choose one above.`, true);
  byId("retry").hidden = true;
}

function showPicker(systems, system, { cases }, record) {
  byId("system").replaceChildren(...systems.map(({ name, title }) => new Option(title, name)));
  byId("system").value = system.name;
  const listed = record && !cases.some(({ id }) => id === record.id) ? [record, ...cases] : cases;
  byId("case").replaceChildren(
    new Option("No case", ""),
    ...listed.map(({ id, outcome }) => new Option(`${id} \u00b7 ${outcome}`, id)),
  );
  byId("case").value = record?.id ?? "";
  if (record) byId("typed").value = "";
  byId("picker").hidden = false;
}

function showDecision(system, record, problem) {
  const heading = record ? `${capitalise(system.subject)} ${record.id}` : problem ? "Not found" : "No case chosen";
  const tone = record?.favourable == null ? "neutral" : record.favourable ? "good" : "bad";
  const symbol = { good: "tick", bad: "cross", neutral: "dash" }[tone];
  byId("decision").replaceChildren(
    el("p", { class: "eyebrow" }, system.title),
    el(
      "div",
      { class: "verdict" },
      el("h1", {}, heading),
      record && el("p", { class: `outcome ${tone}` }, icon(symbol), capitalise(record.outcome)),
    ),
    record
      ? el("p", {}, "This decision was made by a model. You can ask the assistant why, and what would change it.")
      : el("p", {}, problem ?? "You can ask the assistant how the model decides in general, or choose a case above."),
    el("p", { class: "about" }, system.about),
  );
  document.title = `${heading} \u00b7 Askwhy`;
}

function showDetails(record) {
  const rows = (record?.details ?? []).map(({ label, value }) =>
    el("div", {}, el("dt", {}, capitalise(label)), el("dd", {}, value)),
  );
  byId("detail-list").replaceChildren(...rows);
  byId("details").hidden = rows.length === 0;
}

// The chat comes in through the same tag that any other page would use.
function showChat(system, record) {
  const tag = el("script", {
    src: new URL("widget.js", location.href).href,
    "data-system": system.name,
    "data-case": record?.id,
    defer: true,
  });
  byId("snippet").textContent = tag.outerHTML.replace('defer=""', "defer");
  // A target of its own, so that a script that loads late cannot land in a later choice's place.
  const target = el("div", { id: `chat-${byId("chat").childElementCount}` });
  tag.dataset.target = `#${target.id}`;
  for (const earlier of byId("chat").children) {
    earlier.hidden = true;
    earlier.replaceChildren();
  }
  byId("chat").append(target);
  target.append(tag);
}

function choose(choice) {
  history.pushState(null, "", `?${new URLSearchParams(choice)}`);
  showChoice();
}

byId("system").addEventListener("change", () => choose({ system: byId("system").value }));
byId("case").addEventListener("change", () => choose({ system: byId("system").value, case: byId("case").value }));
byId("picker").addEventListener("submit", (event) => {
  event.preventDefault();
  choose({ system: byId("system").value, case: byId("typed").value.trim() });
});
byId("retry").addEventListener("click", showChoice);
window.addEventListener("popstate", showChoice);
showChoice();
