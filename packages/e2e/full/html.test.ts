import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT, RUCC, run, scratchFolder } from "../test/native.ts";
import { reportOf } from "./chromium.ts";

const folder = scratchFolder();
const at = (file) => path.join(folder, file);

/** Opens the input's page in Chromium, and returns what `probe` returns there. */
function inChromium(input, probe) {
  const page = run([...RUCC, "-O1", "--emit=html", input]);
  expect(page).not.toMatch(/\b(src|href)=/);
  const report = `document.title = encodeURIComponent(JSON.stringify((${probe})())); document.body.replaceChildren();`;
  fs.writeFileSync(at("page.html"), `${page}<script>${report}</script>`);
  return reportOf(at("page.html"));
}

test("clicking a value follows it through every pass and the chart", () => {
  const chosen = inChromium(path.join(ROOT, "examples/gcd.rir"), () => {
    for (const name of ["%left", "%right"])
      [...document.querySelectorAll("b")].find((b) => b.textContent === name).click();
    const names = (pane) => [
      ...new Set([...pane.querySelectorAll(".chosen")].map((e) => (e.tagName === "B" ? e.textContent : e.tagName))),
    ];
    return [...document.querySelectorAll("details[open] .pane")].map((pane) => `${pane.ariaLabel}: ${names(pane)}`);
  });
  expect(chosen).toMatchInlineSnapshot(`
    [
      "input: %right",
      "control flow: ",
      "lower: %3",
      "allocate, frame, finish: %3,$rsi",
      "layout: $rsi",
      "Live ranges: %3,rect,path",
      "control flow: ",
    ]
  `);
});

test("it starts from the true input, and marks what each of the optimiser's passes changed", () => {
  fs.writeFileSync(
    at("slot.rir"),
    "func @f(i32) -> i32 {\n    $s = slot 4 align 4\nentry(%x: i32):\n    store %x, $s\n    %y = load i32 $s\n    return %y\n}",
  );
  const { input, title, removed, added, idle, allocators } = inChromium(at("slot.rir"), () => {
    const [first, , pass] = document.querySelectorAll(".passes .column");
    const texts = (scope, selector) =>
      [...scope.querySelectorAll(selector)].map(({ textContent }) => textContent.trim());
    const [idle, allocators] = [texts(document, ".passes .note")[0], texts(document, ".counts th[scope=row]")];
    return {
      input: first.textContent,
      title: texts(pass, "h3")[0],
      removed: texts(pass, "del").join(),
      added: texts(pass, "ins"),
      idle,
      allocators,
    };
  });
  expect([input, removed]).toEqual([
    expect.stringContaining("store %x, $s"),
    expect.stringContaining("%y = load i32 $s"),
  ]);
  expect([title, added, allocators]).toEqual(["promote +1 \u22123", ["return %x"], ["linear-scan", "fast"]]);
  expect(idle).toContain("thread-jumps");
});

test("names from the input stay text", () => {
  const name = "</pre></summary><img id=x onerror=alert(1)>&amp;";
  fs.writeFileSync(at("name.rir"), `func @"${name}"() {\nentry:\n    return\n}`);
  const found = inChromium(at("name.rir"), () => [
    document.images.length,
    document.querySelector("summary").textContent,
  ]);
  expect(found).toEqual([0, `@"${name}"`]);
});

test("in a function of 2,000 instructions, a click scrolls every pane to the value", () => {
  const sums = Array.from({ length: 2000 }, (_, n) => `%v${n + 1} = add %v${n}, %v${Math.max(n - 20, 0)}`);
  fs.writeFileSync(at("long.rir"), `func @f(i64) -> i64 {\nentry(%v0: i64):\n${sums.join("\n")}\nreturn %v2000\n}`);
  const { visible, spills } = inChromium(at("long.rir"), () => {
    const target = [...document.querySelectorAll("b")].find((b) => b.textContent === "%v1500");
    target.scrollIntoView({ block: "center" });
    target.click();
    const shows = (pane) => {
      const [outer, inner] = [pane, pane.querySelector(".chosen")].map((element) => element.getBoundingClientRect());
      return inner.top >= outer.top && inner.top < outer.bottom;
    };
    return {
      visible: [...document.querySelectorAll("pre.pane, .charts")].map(shows),
      spills: document.querySelectorAll(".spill").length,
    };
  });
  expect([visible.length > 3, visible.every(Boolean)]).toEqual([true, true]);
  expect(spills).toBeGreaterThan(100);
});
