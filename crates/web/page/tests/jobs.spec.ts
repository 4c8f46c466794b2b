/** Whole tasks, by pointer and keys. */

import { expect, test } from "./lidka";
import { DIEHARD, GLIDER, GOSPER_GUN, REPLICATOR } from "./patterns";

const MIDDLE = { x: 490, y: 250 };

test("paste a gun from a forum, look 10^12 generations ahead, save and reopen", async ({
  user,
}) => {
  await user.paste(`[code]${GOSPER_GUN}[/code]`, MIDDLE);
  await user.sees({ population: 36 });
  await user.goTo(300);
  await user.sees({ generation: 300, population: 86 });

  await user.goTo("1e12");
  await user.sees({ generation: 1e12, population: 166_666_666_713 });
  const { name, bytes } = await user.saveAs(/Macrocell/);
  await user.press("Alt+t");
  await user.sees({ population: 0 });
  await user.open(bytes, 166_666_666_713, name);
  await user.reads("250,000,000,018 × 250,000,000,005");
});

test("draw the R-pentomino and take its census", async ({ user }) => {
  for (const [x, y] of [
    [1, 0],
    [2, 0],
    [0, 1],
    [1, 1],
    [1, 2],
  ] as const) {
    await user.clickAt({ x: 405 + 20 * x, y: 205 + 20 * y });
  }
  await user.sees({ population: 5 });
  await user.press("Shift+F6");
  await user.reads(/1,103/);
  await expect(user.page.getByRole("button", { name: /^block xs4_33 8$/i })).toBeVisible();
  await expect(user.page.getByRole("button", { name: /^glider xq4_153 6$/i })).toBeVisible();
});

test("name objects by clicking on them", async ({ user }) => {
  await user.press("i", "8");
  await user.paste("2bo4bo$2ob4ob2o$2bo4bo!", { x: 200, y: 250 });
  await user.paste("bo2bo$o$o3bo$4o!", { x: 500, y: 250 });
  await user.sees({ population: 21 });
  await user.press("F9");
  await user.clickAt({ x: 200, y: 250 });
  await user.reads("xp15_4r4z4r4");
  await user.clickAt({ x: 500, y: 250 });
  await user.reads("xq4_6frc");
});

test("build a glider collision, move one glider, undo and rewind", async ({ user }) => {
  await user.open("bo$2bo$3o5$7b3o$7bo$8bo!", 10);
  await user.goTo(14);
  await user.sees({ generation: 14, population: 4 });
  await user.press("r", "6");
  await user.sees({ generation: 0, population: 10 });

  await expect.poll(() => user.inkBox().then((box) => box.right - box.left)).toBeLessThan(161);
  const { right: x, bottom: y } = await user.inkBox();
  await user.press("F4");
  await user.drag({ x: x - 56, y: y - 56 }, { x: x - 4, y: y - 4 });
  expect(await user.seesGhost()).toBe(false);
  await user.moveTo({ x: x - 24, y: y - 24 });
  await user.page.mouse.down();
  await user.moveTo({ x: x - 24, y: y - 8 });
  await user.moveTo({ x: x - 24, y: y - 24 });
  await expect.poll(() => user.seesGhost()).toBe(true);
  await user.moveTo({ x: x - 8, y: y - 24 });
  await user.page.mouse.up();
  await user.reads("11 × 10");
  await user.goTo(100);
  await user.sees({ population: 0 });

  await user.press("Control+z", "Control+z");
  await user.reads("10 × 10");
  await user.press("Control+a");
  await user.answer("Shift+B", "40");
  await user.reads("30 × 30");
  await user.goTo(54);
  await user.sees({ generation: 54, population: 4 });
});

test("compare two rules, and undo and redo across the change", async ({ user }) => {
  const rule = user.page.getByTestId("rule");
  await user.open(REPLICATOR, 12);
  await user.goTo(12);
  await user.sees({ generation: 12, population: 24 });
  await user.press("r");
  await user.setRule("B3/S23");
  await user.goTo(12);
  await user.sees({ generation: 12, population: 32 });
  await user.press("r", "+", "+", "+", "+", "+", "+");
  await user.sees({ generation: 0 });
  await user.goTo(12);
  await user.sees({ generation: 12, population: 32 });

  await user.press("Alt+t");
  await user.sees({ population: 0 });
  await user.open(REPLICATOR, 12);
  await user.setRule("B3/S23");
  await user.clickAt({ x: 100, y: 400 });
  await user.sees({ population: 13 });
  await user.press("Control+z", "Control+z");
  await expect(rule).toContainText("B36/S23");
  await user.press("Control+Shift+Z");
  await expect(rule).toContainText("B3/S23");
  await user.sees({ population: 12 });
  await user.press("Control+Shift+Z");
  await user.sees({ population: 13 });
});

test("a glider comes round a torus, and dies on the edge of a plane", async ({ user }) => {
  await user.open(`x = 3, y = 3, rule = B3/S23:T20,10\n${GLIDER}`, 5);
  const start = await user.picture();
  await user.goTo(40);
  await user.sees({ generation: 40 });
  expect(await user.picture()).not.toBe(start);
  await user.goTo(80);
  await user.sees({ generation: 80 });
  expect(await user.picture()).toBe(start);

  await user.press("r");
  await user.setRule("B3/S23:P20,10");
  await user.goTo(80);
  await user.sees({ generation: 80, population: 4 });
});

test("diehard stops itself at 130, and is handed out as a link", async ({ user, visit }) => {
  await user.open(DIEHARD, 7);
  await user.press("u", "Enter");
  await user.sees({ generation: 130, population: 0 });
  await user.reads(/died/);
  await expect(user.page.getByTestId("activity")).toHaveText("Paused");
  await user.press("b");
  await user.sees({ generation: 129, population: 2 });

  await user.press("Alt+l");
  const link = await user.page.getByRole("textbox", { name: "Link" }).inputValue();
  await user.press("Escape");
  await user.page.getByRole("slider", { name: "Generation" }).click({ position: { x: 1, y: 9 } });
  await user.sees({ generation: 0, population: 7 });

  await (await visit(link)).sees({ generation: 129, population: 2 });
  await user.sees({ generation: 0, population: 7 });
});

test("after P, typing searches the library, whichever panel was showing", async ({ user }) => {
  const open = async (words: string, population: number) => {
    await user.press("p");
    await user.page.keyboard.type(words);
    await user.press("Enter");
    await user.sees({ generation: 0, population });
  };
  await open("gosper", 36);
  await user.click("Engine");
  await open("meth", 5);
  await user.click(/side panel/i);
  await open("pulsar", 48);
});

test("a pattern from the library becomes a looping GIF", async ({ user }) => {
  await user.press("p");
  await user.page.getByRole("textbox", { name: /Search \d+ patterns/ }).fill("pulsar");
  await user.click(/^Pulsar/);
  await user.sees({ population: 48 });
  const { name, bytes } = await user.download(async () => {
    await user.press("Control+e");
    await user.page.getByRole("radio", { name: "Animated GIF" }).check();
    await user.click("Download");
  });
  expect(name).toMatch(/\.gif$/);
  const frames = await user.page.evaluate(
    async (data) => {
      const { tracks } = new ImageDecoder({ type: "image/gif", data: Uint8Array.from(data) });
      await tracks.ready;
      return tracks.selectedTrack?.frameCount;
    },
    [...bytes],
  );
  expect(frames).toBe(3);
});

test("search soups, and open the soup behind the rarest object", async ({ user }) => {
  await user.answer("/", "search soups");
  await user.click("Start search");
  await user.reads(/^10,000 C1 soups/);
  const rows = user.page.getByRole("region", { name: "Objects" }).getByRole("listitem");
  await expect(rows.nth(2)).toContainText("xs6_696");
  const [rarest = "nothing"] = /x[spq]\d+_\w+/.exec(await rows.last().innerText()) ?? [];
  await rows.last().click();
  await user.reads("16 × 16");
  await user.press("Shift+F6");
  await expect(user.page.getByRole("region", { name: "Census" })).toContainText(rarest);
});
