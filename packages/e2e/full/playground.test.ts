/** The built playground, opened from a folder with no network. */
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ROOT, run, scratchFolder } from "../test/native.ts";
import { launch } from "./chromium.ts";

const folder = scratchFolder();
const HOME = pathToFileURL(path.join(folder, "index.html")).href;
const ENDLESS = "func @main() {\nentry:\n    jump again\nagain:\n    jump again\n}\n";
let browser;

beforeAll(async () => {
  run([process.execPath, path.join(ROOT, "tools/playground.js"), "--out", folder]);
  browser = await launch();
});
afterAll(() => browser.close());

async function open(url = HOME, options = {}) {
  const context = await browser.newContext({ offline: true, viewport: { width: 1366, height: 768 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const shows = (page, selector, text) =>
  expect.poll(() => page.textContent(selector), { timeout: 60_000 }).toMatch(text);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function type(page, text, language = "rir") {
  await page.selectOption("#language", language);
  await page.focus(".cm-content");
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

async function share(page) {
  await press(page, "Share");
  await shows(page, "#status", "The link is");
  return page.url();
}

test("every example compiles and runs", async () => {
  const page = await open();
  const expected = ["gcd(1071, 462) = 21\n", "4\n", "fib(20) = 6765\n", "47 is prime\n", "the sum is 328350\n", "42\n"];
  expect(await page.locator("#example option:not([hidden])").count()).toBe(expected.length);
  for (const [index, output] of expected.entries()) {
    await page.selectOption("#example", String(index));
    await shows(page, "#assembly", "main:");
    await press(page, "Run");
    await shows(page, "#output", "Exited with");
    expect(await page.textContent("#output")).toContain(output);
  }
});

test("the results follow the text, the target, the level and the allocator", async () => {
  const page = await open();
  await type(page, "func @answer() -> i32 {\nentry:\n    %sum = add i32 1200, 34\n    return %sum\n}");
  await shows(page, "#assembly", "$1234, %eax");
  await shows(page, ".passes", "simplify");
  await page.selectOption("#target", "riscv64-unknown-linux-gnu");
  await shows(page, "#assembly", "a0, 1234");
  await page.selectOption("#target", "arm64-apple-macos");
  await shows(page, "#assembly", "_answer:");
  await page.selectOption("#level", "0");
  await shows(page, "#assembly", "#34");
  await page.selectOption("#regalloc", "tree");
  await page.selectOption("#compareRegalloc", "local");
  await shows(page, ".counts", /tree.*local/);
});

test.each([
  ["rir", "func @f() -> i32 {\nentry:\n    return %absent\n}", "Line 3: ", "%absent"],
  ["ll", "define i32 @f() {\n  ret i32 %absent\n}", "Line 2: ", "%absent"],
  ["ts", "const fine = 1;\nconst = 2;", "Line 2: ", "="],
  [
    "ts",
    'import { Program } from "rucc";\nnew Program().function("f", [], "void", (f) => {\n  f.break();\n});',
    "Line 3: ",
    "f.break();",
  ],
])("an error in %s is marked at its place, until it is mended", async (language, text, status, marked) => {
  const page = await open();
  await type(page, text, language);
  await shows(page, "#status", status);
  await expect.poll(async () => (await page.locator(".cm-lintRange-error").allTextContents()).join("")).toBe(marked);
  await type(page, ENDLESS);
  await shows(page, "#status", "Compiled in");
  expect(await page.locator(".cm-lintRange-error").count()).toBe(0);
});

test("an executable that is downloaded runs", async () => {
  const page = await open();
  await shows(page, "#status", "Compiled in");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  const file = path.join(folder, download.suggestedFilename());
  await download.saveAs(file);
  fs.chmodSync(file, 0o755);
  expect(run([file])).toBe("gcd(1071, 462) = 21\n");
});

test.each([
  ["Mozilla/5.0 (Windows NT 10.0; Win64; x64)", "x86_64-w64-windows-gnu"],
  ["Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)", "arm64-apple-macos"],
])("the first target for %s is its own", async (userAgent, target) => {
  expect(await (await open(HOME, { userAgent })).inputValue("#target")).toBe(target);
});

test("an endless program can be stopped, and so can an endless script", async () => {
  const page = await open();
  await type(page, ENDLESS);
  await shows(page, "#assembly", "jmp");
  await press(page, "Run");
  await press(page, "Stop");
  await shows(page, "#output", "Stopped.");
  await type(page, "for (;;);", "ts");
  await shows(page, "#status", "Compiling");
  await press(page, "Stop");
  await page.selectOption("#example", "2");
  await shows(page, "#assembly", "fib:");
});

test("a link has the text and the settings, and its script runs only when that is allowed", async () => {
  const page = await open();
  await page.selectOption("#target", "aarch64-unknown-linux-gnu");
  await type(page, 'import { Program } from "rucc";\nthrow new Error("é has " + "run");', "ts");
  await shows(page, "#status", "é has run");
  const other = await open(await share(page));
  await shows(other, ".cm-content", '"é has "');
  expect(await other.inputValue("#target")).toBe("aarch64-unknown-linux-gnu");
  await other.focus(".cm-content");
  await other.keyboard.press("Control+Enter");
  await other.keyboard.type(" ");
  await other.waitForTimeout(1000);
  expect([other.workers().length, await other.textContent("#status")]).toEqual([0, "Not compiled yet."]);
  await press(other, "Allow it");
  await shows(other, "#status", "é has run");
});

test("IR from a link is compiled and not run, and a damaged link is called so", async () => {
  const page = await open();
  await shows(page, "#status", "Compiled in");
  const link = await share(page);
  const other = await open(link);
  await shows(other, "#assembly", "gcd:");
  expect(await other.textContent("#output")).not.toContain("gcd");
  await shows(await open(link.slice(0, -20)), "#status", "This link is damaged");
});

test("names, output and messages stay text", async () => {
  const markup = "</pre></summary><img src=x>&amp;";
  const page = await open();
  const program = `declare func @puts(ptr) -> i32\nconst @text = { "${markup}\\00" }
    func @"${markup}"() {\nentry:\n    return\n}\nfunc @main() {\nentry:\n    call @puts(@text)\n    return\n}`;
  await type(page, program);
  await shows(page, "summary", markup);
  await press(page, "Run");
  await shows(page, "#output", markup);
  await type(page, `throw new Error("${markup}")`, "ts");
  await shows(page, "#status", markup);
  expect(await page.locator("img[src=x]").count()).toBe(0);
});

test("it can be used with the keyboard alone", async () => {
  const page = await open();
  await shows(page, "#status", "Compiled in");
  const tabTo = async (selector) => {
    const isThere = () => page.evaluate((wanted) => document.activeElement.matches(wanted), selector);
    for (let presses = 0; presses < 30 && !(await isThere()); presses++) await page.keyboard.press("Tab");
    expect(await isThere(), selector).toBe(true);
  };
  await tabTo(".cm-content");
  await page.keyboard.press("Control+Enter");
  await shows(page, "#output", "= 21");
  await tabTo("#tab-output");
  for (let presses = 0; presses < 2; presses++) await page.keyboard.press("ArrowRight");
  expect([await page.isVisible(".counts"), await page.isVisible(".passes")]).toEqual([true, false]);
  await tabTo(".follow");
  await page.keyboard.type("rest");
  expect(await page.locator(".stay.chosen").count()).toBeGreaterThan(0);
});

test("on a phone nothing is wider than the screen, and the colours follow the system's", async () => {
  const colours = [];
  for (const colorScheme of ["light", "dark"]) {
    const page = await open(HOME, { colorScheme, viewport: { width: 360, height: 740 } });
    await shows(page, "#status", "Compiled in");
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    }
    colours.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  expect(colours).toEqual(["rgb(255, 255, 255)", "rgb(21, 23, 28)"]);
});
