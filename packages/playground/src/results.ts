/** The tabs on the right, and what is in them. */
import { element } from "./elements.ts";

export class Results {
  private readonly panel = element("results", HTMLElement);
  private readonly viewer = element("viewer", HTMLElement);
  private readonly output = element("output", HTMLElement);
  private readonly tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];

  constructor() {
    this.tabs.forEach((tab, index) => {
      tab.addEventListener("click", () => {
        this.select(tab.id);
      });
      tab.addEventListener("keydown", ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (step === undefined) return;
        const next = this.tabs.at((index + step) % this.tabs.length) as HTMLElement;
        this.select(next.id);
        next.focus();
      });
    });
    this.select("tab-passes");
  }

  /** The style sheet shows what belongs to the tab. */
  select(id: string): void {
    for (const tab of this.tabs) {
      tab.ariaSelected = String(tab.id === id);
      tab.tabIndex = tab.id === id ? 0 : -1;
    }
    this.panel.setAttribute("aria-labelledby", id);
  }

  /** Keeps the functions that were open, and how far along their passes were. */
  show(viewerHtml: string, assembly: string): void {
    const functions = (): [string | null | undefined, HTMLDetailsElement][] =>
      Array.from(this.viewer.querySelectorAll("details"), (details) => [
        details.firstElementChild?.textContent,
        details,
      ]);
    const scrolled = (details: HTMLElement): Element[] => [...details.querySelectorAll(".columns")];
    const before = new Map(
      functions().map(([name, details]) => [
        name,
        { isOpen: details.open, lefts: scrolled(details).map(({ scrollLeft }) => scrollLeft) },
      ]),
    );
    this.viewer.innerHTML = viewerHtml;
    for (const [name, details] of functions()) {
      const { isOpen = details.open, lefts = [] } = before.get(name) ?? {};
      details.open = isOpen;
      scrolled(details).forEach((columns, index) => (columns.scrollLeft = lefts[index] ?? 0));
    }
    element("assembly", HTMLElement).textContent = assembly;
    this.panel.classList.remove("stale");
  }

  clear(): void {
    this.show("", "");
  }

  /** What is shown is no longer of the text in the editor. */
  fade(): void {
    this.panel.classList.add("stale");
  }

  startOutput(): void {
    this.output.replaceChildren();
    this.select("tab-output");
  }

  print(text: string, style?: "remark" | "error"): void {
    this.output.append(
      style === undefined
        ? text
        : Object.assign(document.createElement("span"), { className: style, textContent: text }),
    );
  }
}
