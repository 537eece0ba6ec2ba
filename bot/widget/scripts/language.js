// `LANGUAGES` has each language's name and the texts of its `interface.toml`. The server's replies say which to use.

let language = "en";
// Until the page or the server has chosen, the browser sends its own list of languages.
let isChosen = false;
let givenTag;
const relabellers = [];

function t(key, values = {}) {
  const [section, name] = key.split(".");
  return LANGUAGES[language][section][name].replace(/\{(\w+)\}/g, (_, field) => values[field]);
}

/** Runs `label` on a node that stays on the page, now and whenever the language changes. */
function labelled(node, label) {
  label(node);
  relabellers.push(() => label(node));
  return node;
}

const named = (node, key) => labelled(node, () => node.setAttribute("aria-label", t(key)));
const worded = (node, key) => labelled(node, () => (node.textContent = t(key)));

/** The first of these tags, such as "de-AT", that Askwhy has. */
function knownLanguage(tags) {
  return tags.map((tag) => tag?.trim().toLowerCase().split(/[-_]/)[0]).find((code) => Object.hasOwn(LANGUAGES, code));
}

/** Starts in the language that the page gives, or else in the browser's. Returns the page's tag, if it is known. */
function firstLanguage(tag) {
  const given = knownLanguage([tag]);
  speak(given ?? knownLanguage(navigator.languages) ?? language);
  isChosen = Boolean(given);
  givenTag = given && tag.trim().match(/^[\w-]+/)[0];
  return givenTag;
}

/** A language with the page's region for it, or else the browser's. Only the page can give English one. */
function withRegion(code) {
  const tags = [givenTag, ...(code === "en" ? [] : navigator.languages)];
  return tags.find((tag) => knownLanguage([tag]) === code) ?? code;
}

function speak(code) {
  isChosen = true;
  if (code === language) return;
  language = code;
  for (const relabel of relabellers) relabel();
}
