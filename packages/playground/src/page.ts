/** Joins the controls, the editor, the workers and the results. */
import { Editor } from "./editor.ts";
import { element } from "./elements.ts";
import { Job } from "./job.ts";
import { decodeLink, encodeLink } from "./link.ts";
import { type Fault, type Input, LANGUAGES, type Reply } from "./protocol.ts";
import { Results } from "./results.ts";

/** After the last key, and before a compile counts as slow. In milliseconds. */
const [PAUSE, PATIENCE] = [200, 500];
const SETTINGS = ["language", "target", "level", "regalloc", "compareRegalloc"] as const;

interface Platform {
  readonly agent: RegExp;
  readonly target: string;
  readonly file: string;
  readonly advice: string;
}

const UNIX = { file: "program", advice: "chmod +x program && ./program" };
/** The first whose `agent` matches is this machine. */
const PLATFORMS: readonly Platform[] = [
  { agent: /Windows/, target: "x86_64-w64-windows-gnu", file: "program.exe", advice: ".\\program.exe" },
  { agent: /Mac/, target: "arm64-apple-macos", ...UNIX, advice: `xattr -c program && ${UNIX.advice}` },
  { agent: /aarch64|Android/, target: "aarch64-unknown-linux-gnu", ...UNIX },
  { agent: /(?:)/, target: "x86_64-unknown-linux-gnu", ...UNIX },
];

const select = (id: string): HTMLSelectElement => element(id, HTMLSelectElement);
const button = (id: string): HTMLButtonElement => element(id, HTMLButtonElement);

class Page {
  private readonly results = new Results();
  /** One keeps up with the typing, and the other runs and links. */
  private readonly compiling = new Job();
  private readonly acting = new Job();
  private readonly editor = new Editor(element("editor", HTMLElement), this.update.bind(this), this.run.bind(this));
  /** Whether the text came from a link, and the user has not yet said that it may run. Compiling a script runs it. */
  private isForeign = false;
  private timer = 0;

  constructor() {
    for (const [value, title] of Object.entries(LANGUAGES)) select("language").add(new Option(title, value));
    EXAMPLES.forEach(({ title }, index) => {
      select("example").add(new Option(title, String(index)));
    });
    select("target").value = (PLATFORMS.find(({ agent }) => agent.test(navigator.userAgent)) as Platform).target;
    for (const id of SETTINGS) select(id).addEventListener("change", this.update.bind(this));
    select("example").addEventListener("change", this.openExample.bind(this));
    const actions = {
      run: this.run.bind(this),
      stop: this.stop.bind(this),
      download: this.download.bind(this),
      allow: this.allow.bind(this),
    };
    for (const [id, action] of Object.entries(actions)) button(id).addEventListener("click", action);
    button("share").addEventListener("click", () => void this.share());
    addEventListener("hashchange", () => void this.openLink());
  }

  async openLink(): Promise<void> {
    if (location.hash.length <= 1) {
      if (this.editor.text === "") this.openExample();
      return;
    }
    const fields = await decodeLink(location.hash.slice(1)).catch(() => undefined);
    if (typeof fields?.text !== "string") {
      this.say("This link is damaged, or was cut short.", true);
      return;
    }
    for (const id of SETTINGS)
      if ([...select(id).options].some(({ value }) => value === fields[id])) select(id).value = fields[id] as string;
    select("example").value = "";
    this.open(fields.text, true);
  }

  private get input(): Input {
    return { text: this.editor.text, ...Object.fromEntries(SETTINGS.map((id) => [id, select(id).value])) } as Input;
  }

  private get isHeld(): boolean {
    return this.isForeign && this.input.language === "ts";
  }

  private openExample(): void {
    const { file, text, level } = EXAMPLES[Number(select("example").value)];
    select("example").value ||= "0";
    select("language").value = file.slice(file.lastIndexOf(".") + 1);
    select("level").value = level;
    this.open(text, false);
  }

  /** The workers start afresh, since a script may have changed anything in them. */
  private open(text: string, isForeign: boolean): void {
    this.compiling.stop();
    this.acting.stop();
    this.isForeign = isForeign;
    this.editor.replace(text);
    this.results.clear();
    this.update();
  }

  private allow(): void {
    this.isForeign = false;
    this.update();
  }

  private update(): void {
    const { isHeld } = this;
    clearTimeout(this.timer);
    this.editor.colourAs(this.input.language);
    element("held", HTMLElement).hidden = !isHeld;
    button("run").disabled = button("download").disabled = isHeld;
    if (isHeld) this.say("Not compiled yet.");
    else this.timer = window.setTimeout(this.compile.bind(this), PAUSE);
  }

  private compile(): void {
    window.setTimeout(() => {
      if (this.compiling.isBusy) this.say("Compiling\u2026");
    }, PATIENCE);
    this.compiling.start({ task: "compile", input: this.input }, (reply) => {
      if (reply.kind === "failed") this.results.fade();
      if (reply.kind === "compiled") this.results.show(reply.viewer, reply.assembly);
      this.editor.mark(reply.kind === "failed" ? reply.fault : undefined);
      if (reply.kind === "compiled") this.say(`Compiled in ${Math.ceil(reply.milliseconds)} ms.`);
      if (reply.kind === "failed") this.say(describe(reply.fault), true);
    });
  }

  private run(): void {
    if (this.isHeld) return;
    this.results.startOutput();
    this.act("run", (reply) => {
      if (reply.kind === "output") this.results.print(reply.text);
      if (reply.kind === "ended") this.results.print(reply.how, "remark");
      if (reply.kind !== "failed") return;
      this.results.print(describe(reply.fault), "error");
      this.editor.mark(reply.fault);
    });
  }

  private download(): void {
    const { file, advice } = PLATFORMS.find(({ target }) => target === this.input.target) as Platform;
    this.act("link", (reply) => {
      if (reply.kind === "failed") this.say(describe(reply.fault), true);
      if (reply.kind !== "linked") return;
      const href = URL.createObjectURL(new Blob([reply.bytes], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: file }).click();
      URL.revokeObjectURL(href);
      this.say(`In a terminal, in your downloads: ${advice}`);
    });
  }

  private act(task: "run" | "link", receive: (reply: Reply) => void): void {
    this.acting.start({ task, input: this.input }, (reply) => {
      receive(reply);
      this.showBusy();
    });
    this.showBusy();
  }

  private stop(): void {
    if (this.acting.isBusy) this.results.print("Stopped.", "remark");
    const wasCompiling = this.compiling.isBusy;
    this.acting.stop();
    if (wasCompiling) this.compiling.stop();
    this.say("Stopped.");
    button("run").focus();
  }

  private async share(): Promise<void> {
    history.replaceState(null, "", `#${await encodeLink(this.input)}`);
    try {
      await navigator.clipboard.writeText(location.href);
      this.say("The link is copied.");
    } catch {
      this.say("The link is in the address bar.");
    }
  }

  private say(text: string, isError = false): void {
    Object.assign(element("status", HTMLElement), { textContent: text, className: isError ? "error" : "" });
    this.showBusy();
  }

  private showBusy(): void {
    button("stop").disabled = !this.acting.isBusy && !this.compiling.isBusy;
  }
}

function describe({ message, line }: Fault): string {
  return line === undefined ? message : `Line ${line}: ${message}`;
}

void new Page().openLink();
