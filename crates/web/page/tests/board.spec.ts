/** Pointer, keys and pixels. */

import { expect, test } from "./lidka";
import { BLOCK, GOSPER_GUN, R_PENTOMINO } from "./patterns";

for (const deviceScaleFactor of [1, 1.5, 2]) {
  test(`each corner of a cell toggles it, at a display scale of ${deviceScaleFactor}`, async ({
    server,
    visit,
  }) => {
    const user = await visit(server.url, { deviceScaleFactor });
    await user.moveTo({ x: 200, y: 150 });
    await user.page.mouse.down({ button: "middle" });
    await user.moveTo({ x: 703, y: 431 });
    await user.page.mouse.up({ button: "middle" });
    await user.page.mouse.wheel(0, -330);
    await user.page.mouse.wheel(0, 140);
    await user.page.setViewportSize({ width: 903, height: 611 });
    const width = () => user.board.evaluate((canvas: HTMLCanvasElement) => canvas.width);
    await expect.poll(width).toBe(Math.round(903 * deviceScaleFactor));

    await user.clickAt({ x: 300, y: 200 });
    await user.sees({ population: 1 });
    await expect(user.page.getByTestId("cell")).toHaveText(/[-−]\d+.*[-−]\d+/);
    await user.moveTo({ x: 600, y: 100 });
    const { left, top, right, bottom } = await user.inkBox();
    expect(right - left).toBeGreaterThan(25);
    let population = 1;
    for (const x of [left + 0.5, right - 0.5]) {
      for (const y of [top + 0.5, bottom - 0.5]) {
        await user.clickAt({ x, y });
        await user.sees({ population: (population = 1 - population) });
      }
    }
  });
}

test("a fast stroke has no gaps, erases nothing, and is undone at once", async ({ user }) => {
  await user.press("8");
  await user.drag({ x: 203, y: 250 }, { x: 523, y: 250 }, { x: 363, y: 250 });
  await user.sees({ population: 41 });
  await user.press("Control+z");
  await user.sees({ population: 0 });
});

test("a pattern opened over a running one stays", async ({ user }) => {
  await user.open(R_PENTOMINO, 5);
  await user.press("u", "Enter");
  await user.sees({ population: 116 });
  await user.open(BLOCK, 4);
  await user.page.waitForTimeout(2_000);
  expect(await user.page.getByTestId("population").textContent()).toBe("4");
  expect(await user.page.getByTestId("peak").textContent()).toBe("4");
});

test("blocks cut by the edges of the view stay still", async ({ server, visit }) => {
  const user = await visit(server.url, { viewport: { width: 400, height: 500 } });
  // Blocks at a pitch of 3, so that among these pans each edge cuts some in half.
  const row = "2ob".repeat(150);
  await user.open(`${row}$${row}2$`.repeat(150) + "!", 90_000);
  let generation = 0;
  for (const scale of ["1", "8"]) {
    await user.press(scale);
    for (let pan = 0; pan < 2; pan++) {
      await user.press("F5");
      await user.drag({ x: 200, y: 200 }, { x: 200 + Number(scale), y: 200 + Number(scale) });
      await user.press("Space");
      await user.sees({ generation: ++generation });
      const still = await user.picture();
      for (let step = 0; step < 10; step++) {
        await user.press("Space");
        await user.sees({ generation: ++generation });
        expect((await user.picture()) === still).toBe(true);
      }
    }
  }
});

test("a save while running is whole, and the run goes on", async ({ user }) => {
  const generation = user.page.getByTestId("generation");
  await user.open(GOSPER_GUN, 36);
  await user.press("u", "Enter");
  await expect(generation).not.toHaveText("0");
  const { name, bytes } = await user.saveAs(/Macrocell/);
  await expect(user.page.getByTestId("activity")).toHaveText("Running");
  await user.press("Escape");

  const saved = /^#G (\d+)/m.exec(bytes.toString())?.[1] ?? "";
  await user.goTo(saved);
  await user.sees({ generation: BigInt(saved).toLocaleString("en") });
  const population = (await user.page.getByTestId("population").textContent()) ?? "";
  await user.press("Alt+t");
  await user.sees({ population: 0 });
  await user.open(bytes, population, name);
});

test("one finger draws, and two pinch without drawing", async ({ server, visit }) => {
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
  const user = await visit(server.url, { ...phone, deviceScaleFactor: 2 });
  await user.board.tap({ position: { x: 190, y: 300 } });
  await user.sees({ population: 1 });

  const screen = await user.page.context().newCDPSession(user.page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...xs: number[]) =>
    screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: xs.map((x, id) => ({ x, y: 400, id })),
    });
  await touch("touchStart", 150);
  await touch("touchStart", 150, 230);
  await touch("touchMove", 110, 270);
  await touch("touchEnd");
  await expect.poll(() => user.inkBox().then((box) => box.right - box.left)).toBeCloseTo(39, -0.5);
  await user.sees({ population: 1 });
  expect(await user.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("the menus work by keyboard, and every control has a name", async ({ user }) => {
  const fileMenu = user.page.getByRole("menuitem", { name: "File" });
  await expect(async () => {
    await user.press("Shift+Tab");
    await expect(fileMenu).toBeFocused({ timeout: 1 });
  }).toPass({ intervals: [0] });
  await user.press("ArrowLeft", "ArrowDown", "Enter");
  await expect(user.page.getByRole("dialog", { name: "Keys and help" })).toBeVisible();
  await user.press("Escape");
  await expect(user.board).toBeFocused();

  await user.press("p");
  for (const panel of ["Library", "Inspect", "Search", "View", "Engine"]) {
    await user.page.getByLabel("Panels").getByText(panel).click();
    const outline = await user.page.locator("body").ariaSnapshot();
    expect(outline).not.toMatch(/- (button|textbox|checkbox|combobox|slider|spinbutton)(?! ")/);
  }
});

test("a dropped file's name and comments stay text", async ({ user }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const dataTransfer = await user.page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "block.rle"));
    return data;
  }, `#N ${markup}\n#C <b>bold</b>\nx = 2, y = 2\n${BLOCK}`);
  await user.board.dispatchEvent("drop", { dataTransfer });
  await user.sees({ population: 4 });
  await user.press("i");
  await user.reads(markup);
  await user.reads("<b>bold</b>");
  // Otherwise the font shows "2x2" with a multiplication sign.
  await expect(user.page.locator("body")).toHaveCSS("font-variant-ligatures", "no-contextual");

  await user.press("Control+c");
  await expect
    .poll(() => user.page.evaluate(() => navigator.clipboard.readText()))
    .toContain(BLOCK);
});

test("a click picks a rule on the same grid, and a double click applies it", async ({ user }) => {
  const rule = user.page.getByTestId("rule");
  await user.setRule("B3/S23:T40,40");
  await expect(rule).toContainText("T40,40");
  await user.press("Alt+r");
  await user.page.keyboard.type("high");
  await user.click(/^HighLife/);
  await expect(user.page.getByRole("textbox", { name: "Rule" })).toHaveValue("B36/S23:T40,40");
  await expect(user.page.getByRole("button", { name: /^Seeds/ })).toBeHidden();
  await expect(rule).toContainText("B3/S23:T40,40");
  await user.press("Enter");
  await expect(rule).toContainText("B36/S23:T40,40");

  await user.press("Alt+r");
  await user.page.getByRole("button", { name: /^Seeds/ }).dblclick();
  await expect(rule).toContainText("B2/S:T40,40");
  await expect(user.board).toBeFocused();
});

test("a question's default is at the right, and a search finds names first", async ({ user }) => {
  await user.clickAt({ x: 300, y: 200 });
  await user.press("p");
  await user.page.getByRole("textbox", { name: /Search \d+ patterns/ }).fill("glider");
  await user.press("Enter");
  const left = async (name: string) =>
    (await user.page.getByRole("button", { name, exact: true }).boundingBox())?.x ?? NaN;
  expect(await left("Replace")).toBeGreaterThan(await left("Cancel"));
  await user.press("Enter");
  await user.sees({ population: 5 });
});

test("after a jump the plot has its axis, and the peak is marked as a bound", async ({ user }) => {
  await user.open(BLOCK, 4);
  await user.goTo("1e12");
  await expect(user.page.getByTestId("axis").locator("span")).toHaveText(["0", "1e12"]);
  await expect(user.page.getByTestId("peak")).toHaveText("4+");
});
