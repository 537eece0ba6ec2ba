/** One conversation with the server about a topic, `{system, case}` or `{link}`, remembered across reloads. */
class Conversation {
  constructor(base, topic) {
    this.base = base;
    this.topic = topic;
    this.storageKey = `askwhy:${JSON.stringify([base, topic.system, topic.case, topic.link])}`;
    this.access = null;
    this.isUnderReview = false;
    this.inForce = [];
  }

  get isOpen() {
    return this.access !== null;
  }

  /** The messages so far: those of the remembered conversation, or the greeting of a new one. */
  async open(options) {
    const remembered = parseJson(withStorage((storage) => storage.getItem(this.storageKey)));
    if (remembered?.id && remembered.token) {
      try {
        const history = await request(this.url(remembered.id), { ...options, token: remembered.token });
        this.access = remembered;
        return this.messagesOf(history);
      } catch (error) {
        if (!error.isAboutAccess) throw error;
        this.forget();
      }
    }
    const opened = await request(`${this.base}api/conversations`, { ...options, body: this.topic });
    this.access = { id: opened.id, token: opened.token };
    withStorage((storage) => storage.setItem(this.storageKey, JSON.stringify(this.access)));
    return this.messagesOf(opened);
  }

  /** What is stored: `history` for what a reviewer may have added, or `download` for the person to keep. */
  async read(what) {
    const { id, token } = this.access;
    return attempt(what === "download" ? `${this.url(id)}/download` : this.url(id), undefined, token);
  }

  async send(body, options) {
    const { id, token } = this.access;
    return this.messagesOf(await request(`${this.url(id)}/messages`, { ...options, body, token }));
  }

  messagesOf({ messages, under_review, in_force }) {
    this.inForce = in_force;
    this.isUnderReview = under_review;
    return messages;
  }

  forget() {
    this.access = null;
    withStorage((storage) => storage.removeItem(this.storageKey));
  }

  /** The same without the case, or else without the system. Null if there is nothing to leave out. */
  broader() {
    if (this.topic.case) return new Conversation(this.base, { system: this.topic.system });
    return this.topic.system ? new Conversation(this.base, {}) : null;
  }

  url(id) {
    return `${this.base}api/conversations/${encodeURIComponent(id)}`;
  }
}

// Storage can be blocked or full. The conversation then lasts as long as the page.
function withStorage(use) {
  try {
    return use(window.localStorage);
  } catch {
    return null;
  }
}

// crypto.randomUUID is missing on plain-http origins; getRandomValues is not.
function randomKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
