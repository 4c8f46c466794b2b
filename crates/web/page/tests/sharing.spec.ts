import { expect, test } from "./lidka";
import { GLIDER } from "./patterns";

const SPOT = { x: 410, y: 250 };

test("a cell drawn in one browser appears in another, which keeps its camera", async ({
  server,
  user,
  visit,
}) => {
  const other = await visit(server.url);
  await user.reads("1 other here");
  await other.press("8");
  await user.clickAt(SPOT);
  await other.sees({ population: 1 });
  const width = (box: { left: number; right: number }) => Math.round((box.right - box.left) / 4);
  await expect.poll(async () => width(await other.inkBox())).toBe(2);
  await expect.poll(async () => width(await user.inkBox())).toBe(5);

  await other.press("Control+z");
  await user.sees({ population: 0 });
});

test("a watcher cannot edit, but can fork a board with a link of its own", async ({
  server,
  user,
  visit,
}) => {
  await user.open(GLIDER, 5);
  const pupil = await visit(server.watchUrl);
  await pupil.clickAt({ x: 200, y: 300 });
  await pupil.press("F2", "Space", "Enter", "Control+a", "Delete", "Control+z", "Control+k");
  await expect(pupil.page.getByRole("button", { name: "Step", exact: true })).toBeDisabled();

  await pupil.click("Edit your own copy");
  await expect(pupil.page).toHaveURL(/board=/);
  await pupil.sees({ generation: 0, population: 5 });
  await pupil.press("Space");
  await pupil.sees({ generation: 1 });
  await (await visit(pupil.page.url())).sees({ generation: 1, population: 5 });
  await user.sees({ generation: 0, population: 5 });
});

test("after kill -9 the page reconnects, and the board is offered back", async ({
  server,
  user,
}) => {
  await user.press("8");
  await user.drag(SPOT, { x: SPOT.x + 80, y: SPOT.y });
  await user.sees({ population: 11 });
  await expect.poll(() => server.hasAutosaved()).toBe(true);

  await server.stop("SIGKILL");
  await user.reads("Reconnecting");
  await server.start();
  await user.reads("Reconnected");
  await user.reads("8:1");
  await user.click(/Restore/);
  await user.sees({ population: 11 });
  await user.reads("11 × 1");
});

test("private boards outlive a restart of the server and a reload", async ({ server, user }) => {
  await user.press("Alt+t");
  await expect(user.page).toHaveURL(/board=/);
  await user.drag(SPOT, { x: SPOT.x + 80, y: SPOT.y });
  await user.sees({ population: 5 });

  await server.stop("SIGTERM");
  await user.reads("Reconnecting");
  await server.start();
  await user.reads("Reconnected");
  await user.sees({ population: 5 });
  await user.page.reload();
  await user.sees({ population: 5 });
  await user.press("Alt+PageDown");
  await user.sees({ population: 0 });
});

test("a link with the wrong key says so", async ({ server, page }) => {
  await page.goto(`${server.url}?key=wrong`);
  await expect(page.getByText("This link does not open the board")).toBeVisible();
});
