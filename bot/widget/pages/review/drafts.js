// An unsent answer stays in this browser until its request is closed or gone, and for a month at most.

const DRAFT = "askwhy:draft:";
const DRAFT_MS = 30 * 24 * 3600 * 1000;

const drafts = {
  get: (reference) => parseJson(localStorage.getItem(DRAFT + reference))?.text ?? "",
  remove: (reference) => localStorage.removeItem(DRAFT + reference),
  set(reference, text) {
    if (text) localStorage.setItem(DRAFT + reference, JSON.stringify({ text, at: Date.now() }));
    else this.remove(reference);
  },
  removeOld() {
    const isOld = (name) => name.startsWith(DRAFT) && parseJson(localStorage.getItem(name))?.at < Date.now() - DRAFT_MS;
    for (const name of Object.keys(localStorage).filter(isOld)) localStorage.removeItem(name);
  },
};
