// The page of a crate with some hundreds of mutants, long lines and long names, on a desktop and on a phone.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { follow, open, output, run, shoot, shown } from "./support.js";

/** A module in which every `gap`-th function has a test that checks nothing. */
function module(functions, gap) {
  const item = (_, n) => `
/// The charge of tier ${n}.
pub fn charge_of_tier_${n}(amount: u32, discount: u32) -> u32 {
    if amount > discount { amount - discount + ${n + 2} } else { discount } // Both sides are whole cents, and neither is ever rounded.
}

#[test]
fn the_charge_follows_the_published_table_of_prices_in_tier_${n}() {
    let charges = [charge_of_tier_${n}(9, 4), charge_of_tier_${n}(3, 4), charge_of_tier_${n}(4, 4)];
    ${n % gap ? `assert_eq!(charges, [${n + 7}, 4, 4]);` : "drop(charges);"}
    assert_eq!(charge_of_tier_1(9, 4), 8);
}
`;
  return Array.from({ length: functions }, item).join("");
}

before(() => {
  const folder = join(output, "tariffs");
  mkdirSync(join(folder, "src"), { recursive: true });
  const files = {
    "Cargo.toml": '[package]\nname = "tariffs"\nedition = "2024"\n[workspace]\n',
    "src/lib.rs": "pub mod air;\npub mod rail;\npub mod sea;\n",
    "src/air.rs": module(12, 12),
    "src/rail.rs": module(45, 5),
    "src/sea.rs": module(10, 3),
  };
  Object.entries(files).forEach(([name, text]) => writeFileSync(join(folder, name), text));
  run(folder, "large", "mutate --tests --matrix");
  run(folder, "first", "mutate --tests --file air.rs");
});

const place = (page) => page.evaluate(() => Math.round(scrollY));
const reaches = (page, y) => page.waitForFunction((y) => Math.abs(scrollY - y) < 2, y);

/** Whether the start of the element is on the screen, with nothing over it. */
const isInView = (element) => {
  const { left, top } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(left + 8, top + 8));
};

for (const width of [1280, 390]) {
  const check = (name, use) => test(`${name}, at ${width} px`, () => open("large/index.html", width, use));

  check("no view is wider than the screen", async (page) => {
    for (const view of ["Mutants", "Tests", "Matrix", "Files", "src/rail.rs"]) {
      await follow(page, view);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, view);
      await shoot(page, `large-${width}-${view.replace(/\W/g, "")}`);
    }
  });

  check("each survivor leads to the next, and is in view with its line", async (page) => {
    await follow(page, "src/air.rs");
    await follow(page, "First survivor");
    const seen = new Set();
    const next = () => {
      const link = document.querySelector(":target nav a:last-child");
      return link.text === "Next survivor" && (link.click(), true);
    };
    do {
      seen.add(await page.evaluate(() => location.hash));
      for (const selector of [":target summary", "div:has(> :target) > .line"]) {
        const element = await page.evaluateHandle((it) => document.querySelector(it), selector);
        assert.ok(await element.evaluate(isInView), page.url());
      }
    } while (await page.evaluate(next));
    await shoot(page, `large-${width}-survivor`);
    assert.ok(seen.size > 60);
    assert.equal(seen.size, await page.locator("details[open]").count());
  });

  check("the filters and the place outlive a reload and a Back", async (page) => {
    await follow(page, "Mutants");
    await page.getByLabel("killed").uncheck();
    const link = page.locator("#mutants .not-noticed a").nth(50);
    await link.scrollIntoViewIfNeeded();
    const y = await place(page);
    assert.ok(y > 500);
    await link.click();
    await page.goBack();
    await reaches(page, y);
    await page.reload();
    await reaches(page, y);
    await page.goto(page.url().replace("#mutants", "&elsewhere#mutants"));
    assert.deepEqual(await shown(page, "#mutants .killed"), []);
  });

  check("the weakest file comes first, and files can be sorted", async (page) => {
    const files = async () => (await shown(page, "#files td:first-child")).join(" ");
    assert.equal(await files(), "src/rail.rs src/sea.rs src/air.rs");
    await page.getByRole("button", { name: "Mutation coverage" }).click();
    await page.reload();
    assert.equal(await files(), "src/sea.rs src/rail.rs src/air.rs");
    await page.getByRole("button", { name: "File" }).click();
    assert.equal(await files(), "src/air.rs src/rail.rs src/sea.rs");
    await page.locator("#files .number a").first().click();
    assert.match((await shown(page, ":target summary"))[0], /^not noticed .*charge_of_tier_0/);
  });

  check("the last cell of the matrix has its test and its mutant in view", async (page) => {
    await follow(page, "Matrix");
    const matrix = page.locator(".matrix:has-text('src/rail.rs')");
    await matrix.evaluate((it) => (it.scrollIntoView({ block: "end" }), it.scrollTo(1e6, 1e6)));
    const name = matrix.locator("th + th a").last();
    assert.ok(await name.evaluate(isInView));
    assert.ok(await name.evaluate((it) => it.scrollHeight <= it.clientHeight));
    assert.ok(await matrix.locator("tr:last-child th").evaluate(isInView));
    await shoot(page, `large-${width}-cell`);
    await matrix.locator("tr:has(.kill ~ .kill) a").first().evaluate((it) => it.click());
    assert.equal((await shown(page, ":target .killers a")).length, 45);
  });
}

test("to click a filter does not scroll the source", () =>
  open("large/index.html", 1280, async (page) => {
    await follow(page, "src/rail.rs");
    await page.evaluate(() => scrollTo(0, 5000));
    const { x, y, width } = await page.locator("label.unviable").boundingBox();
    await page.mouse.click(x + width / 2, y + 5);
    assert.ok(await page.getByLabel("unviable").isChecked());
    assert.equal(await place(page), 5000);
  }));

test("without a matrix, no column claims to count all kills", () =>
  open("first/index.html", 1280, async (page) => {
    await follow(page, "Tests");
    assert.deepEqual(await shown(page, "#tests th"), ["#", "Test", "File", "Reaches", "First to kill"]);
  }));
