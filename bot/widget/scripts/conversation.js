/** One conversation with the server about a topic, `{system, case}` or `{link}`, remembered across reloads. */
class Conversation {
  /** `given` is the language that the page sets, if it sets one. */
  constructor(base, topic, given) {
    this.base = base;
    this.topic = topic;
    this.given = given;
    this.languages = [];
    this.access = null;
    // Conversations that the person left with a request open. The reviewer's answer will be added to those.
    this.earlier = [];
    this.isUnderReview = false;
    this.inForce = [];
    // The `{system, case, language}` that it is about now, which a question can change.
    this.subject = null;
  }

  get isOpen() {
    return this.access !== null;
  }

  get storageKey() {
    const { system, case: caseId, link } = this.topic;
    return `askwhy:${JSON.stringify([this.base, system, caseId, link])}`;
  }

  /** The messages so far: those of the remembered conversation, or the greeting of a new one. */
  async open(options) {
    const { id, token, earlier } = parseJson(withStorage((storage) => storage.getItem(this.storageKey))) ?? {};
    this.earlier = earlier ?? this.earlier;
    if (id && token) {
      try {
        const history = await this.request(this.url(id), { ...options, token });
        this.access = { id, token };
        return this.messagesOf(history);
      } catch (error) {
        if (!error.isAboutAccess) throw error;
        this.forget();
      }
    }
    const body = { ...this.topic, language: this.given };
    const opened = await this.request(`${this.base}api/conversations`, { ...options, body });
    this.access = { id: opened.id, token: opened.token };
    this.save();
    return this.messagesOf(opened);
  }

  /** What is stored: the history, or with `part`, its "/download" or its "/case". */
  async read(part = "", { id, token } = this.access) {
    return attempt(this.url(id) + part, undefined, token);
  }

  async send(body, options) {
    const { id, token } = this.access;
    return this.messagesOf(await this.request(`${this.url(id)}/messages`, { ...options, body, token }));
  }

  /** Waits out an outage, unless it only looks like one because the server does not allow this site. */
  request(url, options) {
    const onOutage = async ({ status }) => {
      const site = status === 0 && (await attempt(`${this.base}api/site`).catch(() => null));
      if (site?.refusal) throw new Refusal(403, site.refusal);
      options.onOutage();
    };
    return request(url, { ...options, onOutage });
  }

  messagesOf(reply) {
    this.isUnderReview = reply.under_review;
    this.inForce = reply.in_force;
    this.languages = reply.languages;
    this.subject = { system: reply.system, case: reply.case, language: reply.language };
    speak(reply.language);
    return reply.messages;
  }

  /** Makes way for a new conversation, and keeps hold only of those that still await an answer. */
  leave() {
    const own = this.isOpen && this.isUnderReview ? [this.access] : [];
    this.earlier = [...this.earlier.filter(({ isSettled }) => !isSettled), ...own];
    this.forget();
  }

  forget() {
    this.access = this.subject = null;
    this.isUnderReview = false;
    this.save();
  }

  /** Remembers the conversation under another topic from now on. */
  moveTo(topic) {
    withStorage((storage) => storage.removeItem(this.storageKey));
    this.topic = topic;
    this.save();
  }

  save() {
    const kept = JSON.stringify({ ...this.access, earlier: this.earlier });
    const isEmpty = !this.isOpen && this.earlier.length === 0;
    withStorage((storage) => (isEmpty ? storage.removeItem(this.storageKey) : storage.setItem(this.storageKey, kept)));
  }

  /** The same without the case, or else without the system. Null if there is nothing to leave out. */
  broader() {
    if (this.topic.case) return new Conversation(this.base, { system: this.topic.system }, this.given);
    return this.topic.system ? new Conversation(this.base, {}, this.given) : null;
  }

  url(id) {
    return `${this.base}api/conversations/${encodeURIComponent(id)}`;
  }
}

/** Stands where a link was expected and none was given, so that nothing else is opened in its place. */
class MissingLink extends Conversation {
  constructor(problem, contact) {
    super("", { link: "" });
    this.problem = contact ? t("widget.with_contact", { problem, contact }) : problem;
  }

  async open() {
    throw new Refusal(404, this.problem);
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
