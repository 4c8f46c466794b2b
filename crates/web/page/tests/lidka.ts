/** A server of each test's own, and a visitor who works the page as a person would. */

import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { test as base, expect, type BrowserContextOptions, type Page } from "@playwright/test";

export { expect };

const ROOT = join(import.meta.dirname, "../../../..");
const PROGRAM = resolve(ROOT, process.env.LIDKA ?? "target/debug/lidka");

export class Server {
  url = "";
  watchUrl = "";
  private port = 0;
  private process?: ChildProcess;

  constructor(private readonly home: string) {}

  /** On the port that it had before, if any. */
  async start(...options: string[]) {
    const folders = ["HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "APPDATA", "LOCALAPPDATA"];
    const child = spawn(PROGRAM, ["serve", "--json", `--port=${this.port}`, ...options], {
      env: { ...process.env, ...Object.fromEntries(folders.map((name) => [name, this.home])) },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.process = child;
    const [line] = await once(createInterface(child.stdout), "line");
    ({ url: this.url, watch_url: this.watchUrl, port: this.port } = JSON.parse(line));
  }

  async stop(signal: NodeJS.Signals) {
    if (this.process?.kill(signal)) await once(this.process, "exit");
  }

  async hasAutosaved() {
    const names = await readdir(this.home, { recursive: true });
    return names.some((name) => /autosave.\w+\.\w+$/.test(name));
  }
}

export interface Point {
  x: number;
  y: number;
}

export class Visitor {
  readonly board;

  constructor(readonly page: Page) {
    this.board = page.getByTestId("board");
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async sees(figures: { generation?: string | number; population?: string | number }) {
    for (const [name, value] of Object.entries(figures)) {
      await expect(this.page.getByTestId(name)).toHaveText(value.toLocaleString("en"));
    }
  }

  async reads(text: string | RegExp) {
    await expect(this.page.getByText(text).filter({ visible: true }).first()).toBeVisible();
  }

  async click(button: string | RegExp) {
    await this.page.getByRole("button", { name: button, exact: true }).first().click();
  }

  /** Types into the dialog that a key opens. */
  async answer(key: string, text: string) {
    await this.press(key);
    await this.page.keyboard.type(text);
    await this.press("Enter");
  }

  goTo = (generation: string | number) => this.answer("Shift+N", String(generation));
  setRule = (rule: string) => this.answer("Alt+r", rule);

  /** Opens a pattern as a file that is chosen. */
  async open(text: string | Buffer, population: string | number, name = "pattern.rle") {
    const chooser = this.page.waitForEvent("filechooser");
    await this.press("Control+o");
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await this.sees({ population });
  }

  /** Pastes through the system clipboard, and lands the paste on a point of the board. */
  async paste(text: string, where: Point) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.moveTo(where);
    await this.press("Control+v");
    await expect(this.page.getByRole("toolbar", { name: "Paste" })).toBeVisible();
    await this.clickAt(where);
  }

  async moveTo({ x, y }: Point) {
    const box = await this.board.boundingBox();
    await this.page.mouse.move((box?.x ?? 0) + x, (box?.y ?? 0) + y);
  }

  /** Presses at the first point, jumps to each of the others, and lets go. */
  async drag(from: Point, ...through: Point[]) {
    await this.moveTo(from);
    await this.page.mouse.down();
    for (const point of through) await this.moveTo(point);
    await this.page.mouse.up();
  }

  clickAt = (point: Point) => this.drag(point);

  async download(start: () => Promise<unknown>) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), start()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  saveAs(format: RegExp) {
    return this.download(async () => {
      await this.press("Control+Shift+S");
      await this.page.getByRole("radio", { name: format }).check();
      await this.click("Download");
    });
  }

  /** The board's pixels. */
  picture = () => this.board.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

  /** The collision preview is the only thing that is drawn in violet. */
  seesGhost() {
    return this.board.evaluate((canvas: HTMLCanvasElement) => {
      const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
      return image?.data.some((red, at, data) => {
        return at % 4 === 0 && red > (data[at + 1] ?? 0) + 20 && red < (data[at + 2] ?? 0);
      });
    });
  }

  /** The box, in CSS pixels, around all that is much brighter or darker than the background. */
  inkBox() {
    return this.board.evaluate((canvas: HTMLCanvasElement) => {
      const { width, height } = canvas;
      const data = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
      let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
      for (let pixel = 0; pixel < width * height; pixel++) {
        if (Math.abs((data[4 * pixel] ?? 0) - (data[0] ?? 0)) < 150) continue;
        const [x, y] = [pixel % width, Math.floor(pixel / width)];
        [left, top] = [Math.min(left, x), Math.min(top, y)];
        [right, bottom] = [Math.max(right, x + 1), Math.max(bottom, y + 1)];
      }
      const css = (pixels: number) => pixels / devicePixelRatio;
      return { left: css(left), top: css(top), right: css(right), bottom: css(bottom) };
    });
  }
}

interface Fixtures {
  server: Server;
  /** Opens an address in a browser profile of its own. */
  visit: (url: string, options?: BrowserContextOptions) => Promise<Visitor>;
  /** Someone on the shared board. */
  user: Visitor;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the needs from the pattern.
  server: async ({}, use) => {
    const home = await mkdtemp(join(tmpdir(), "lidka-"));
    const server = new Server(home);
    await server.start();
    await use(server);
    await server.stop("SIGKILL");
    await rm(home, { recursive: true });
  },

  visit: async ({ browser }, use) => {
    const faults: string[] = [];
    await use(async (url, options) => {
      const permissions = ["clipboard-read", "clipboard-write"];
      const page = await (await browser.newContext({ permissions, ...options })).newPage();
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      await page.goto(url);
      const visitor = new Visitor(page);
      await expect(visitor.board).toBeFocused();
      return visitor;
    });
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults).toEqual([]);
  },

  user: async ({ server, visit }, use) => use(await visit(server.url)),
});
