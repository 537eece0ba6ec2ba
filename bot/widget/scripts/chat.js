const WATCH_MS = 10_000;
const OUTAGE_STATUS = "The assistant is starting up or out of reach. Still trying, which can take a minute or two.";

/** Runs the conversation: one exchange with the server at a time, and a way forward from every failure. */
class Chat {
  constructor(conversation) {
    this.conversation = conversation;
    this.transcript = new Transcript();
    this.inForce = new InForce(({ id, label }) => {
      this.focus();
      this.send({ button: id }, label);
    });
    this.composer = new Composer((text) => this.send({ text }, text), this.inForce.node);
    this.exchange = null;
    this.buttons = [];
    // The last failure: its notice, and the message that got no answer, if there was one.
    this.failure = null;
    this.watch = null;
  }

  /** While a request is with a reviewer, looks now and then for their answer. */
  async watchForAnswer() {
    clearTimeout(this.watch);
    const { exchange, conversation } = this;
    if (!conversation.isOpen) return;
    const history = await conversation.read("history").catch((error) => ({ under_review: error.isOutage }));
    // An exchange that has begun meanwhile will look again when it ends.
    if (exchange !== this.exchange) return;
    const answers = (history.messages ?? []).filter(({ reviewer }) => reviewer);
    for (const answer of answers.slice(this.transcript.answers)) this.transcript.reveal(this.transcript.add(answer));
    conversation.isUnderReview = history.under_review;
    if (history.under_review) this.watch = setTimeout(() => this.watchForAnswer(), WATCH_MS);
  }

  async download() {
    if (!this.conversation.isOpen) return;
    try {
      const text = JSON.stringify(await this.conversation.read("download"), null, 2);
      const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
      el("a", { href, download: "conversation.json" }).click();
    } catch (error) {
      this.transcript.reveal(this.transcript.addNotice(error.message));
    }
  }

  show() {
    if (this.exchange) this.transcript.revealUnseen();
    else this.open();
  }

  focus() {
    // On a touch screen, focusing the box would cover the reply with the keyboard.
    const target = matchMedia("(pointer: coarse)").matches ? this.transcript.node : this.composer.input;
    target.focus({ preventScroll: true });
  }

  restart() {
    this.conversation.forget();
    this.transcript.clear();
    this.buttons = [];
    this.open();
  }

  async open() {
    this.inForce.show([]);
    this.failure?.notice.remove();
    this.failure = null;
    try {
      const messages = await this.waitFor("Opening the conversation", (options) => this.conversation.open(options));
      const latest = messages.findLastIndex(({ from }) => from === "person") + 1;
      this.transcript.restore(messages.slice(0, latest));
      this.showReply(messages.slice(latest));
    } catch (error) {
      if (!(error instanceof Refusal)) return rethrowUnlessAborted(error);
      this.failure = { notice: this.transcript.addNotice(error.message) };
      const broader = (error.isAboutAccess || error.isAboutInput) && this.conversation.broader();
      const goOn = () => {
        this.conversation = broader;
        this.open();
      };
      this.offer([
        { label: "Try again", take: () => this.open() },
        broader && { label: "Continue without it", take: goOn },
      ]);
      this.transcript.reveal(this.failure.notice);
    }
  }

  /** `content` is `{text}` or `{button}`, and `shown` is how it reads in the conversation. */
  async send(content, shown) {
    if (!this.conversation.isOpen) await this.open();
    if (!this.conversation.isOpen) return;

    const body = { ...content, key: this.keyFor(content) };
    if (this.composer.text === content.text) this.composer.text = "";
    const bubble = this.transcript.add({ from: "person", text: shown });
    try {
      this.showReply(await this.waitFor("Working on it", (options) => this.conversation.send(body, options)));
    } catch (error) {
      if (!(error instanceof Refusal)) return rethrowUnlessAborted(error);
      bubble.append(el("span", { class: "unanswered" }, "Not answered"));
      if (content.text && !this.composer.text) this.composer.text = content.text;
      const notice = this.transcript.addNotice(error.message);
      if (error.isAboutAccess) {
        this.conversation.forget();
        return this.open();
      }
      this.failure = { notice, bubble, body };
      const again = !error.isAboutInput && { label: "Try again", take: () => this.send(content, shown) };
      this.offer([again, ...this.buttonSteps()]);
      this.transcript.reveal(notice);
    }
  }

  /** A repeat of the failed message takes its place and its key, as the server may have answered it unheard. */
  keyFor({ text, button }) {
    const { notice, bubble, body } = this.failure ?? {};
    this.failure = null;
    if (!body || body.text !== text || body.button !== button) return randomKey();
    notice.remove();
    bubble.remove();
    return body.key;
  }

  /** Shows `status` while `call` runs. A later call abandons this one. */
  async waitFor(status, call) {
    this.exchange?.abort();
    clearTimeout(this.watch);
    const { signal } = (this.exchange = new AbortController());
    this.offer([]);
    this.setBusy(true);
    this.transcript.showStatus(status);
    try {
      return await call({ signal, onOutage: () => this.transcript.showStatus(OUTAGE_STATUS) });
    } finally {
      if (!signal.aborted) {
        this.setBusy(false);
        this.transcript.showStatus("");
      }
    }
  }

  setBusy(busy) {
    this.composer.setBusy(busy);
    this.inForce.setBusy(busy);
  }

  showReply(messages) {
    this.inForce.show(this.conversation.inForce);
    const [first] = messages.map((message) => this.transcript.add(message));
    this.buttons = messages.flatMap((message) => message.buttons ?? []);
    this.offer(this.buttonSteps());
    this.transcript.reveal(first ?? this.transcript.log.lastElementChild);
    if (this.conversation.isUnderReview) this.watchForAnswer();
  }

  buttonSteps() {
    return this.buttons.map(({ id, label }) => ({ label, take: () => this.send({ button: id }, label) }));
  }

  offer(steps) {
    // A step's button goes away when it is taken, so the focus moves on first.
    const withFocus = ({ label, take }) => ({
      label,
      take: () => {
        this.focus();
        take();
      },
    });
    this.transcript.offer(steps.filter(Boolean).map(withFocus));
  }
}

function rethrowUnlessAborted(error) {
  if (error.name !== "AbortError") throw error;
}
