// The page of a crate with some hundreds of mutants, long lines and long names, on a desktop and on a phone.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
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

  const twins = join(output, "twins-crate");
  const check = (claim) => `#[test]\nfn compares() { assert!(${claim}) }\n`;
  const sources = {
    "Cargo.toml": '[package]\nname = "twins"\nedition = "2024"\n[workspace]\n',
    "src/lib.rs": `pub fn is_above(a: u8, b: u8) -> bool { if a != b { a > b } else { false } }
pub fn untested(a: u8) -> u8 { a / 2 }
pub fn is_zero(a: u8) -> bool { a < 1 }
pub fn is_small(a: u8) -> bool { a < 100 }\n`,
    "tests/one.rs": check("twins::is_above(2, 1)"),
    "tests/two.rs": check("twins::is_zero(0) && twins::is_small(0)"),
  };
  for (const [name, text] of Object.entries(sources)) {
    mkdirSync(dirname(join(twins, name)), { recursive: true });
    writeFileSync(join(twins, name), text);
  }
  run(twins, "twins", "mutate --tests");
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

  check("Back brings the filters and the place of the list, after other filters elsewhere", async (page) => {
    await follow(page, "Mutants");
    await page.getByLabel("killed").uncheck();
    const link = page.locator("#mutants .not-noticed a").nth(50);
    await link.scrollIntoViewIfNeeded();
    const y = await place(page);
    await link.click();
    await page.getByLabel("unviable").check();
    await page.goBack();
    await reaches(page, y);
    await page.waitForFunction(() => !document.querySelector("#show-unviable").checked);
    assert.ok(!(await page.getByLabel("killed").isChecked()));
    assert.ok(await link.evaluate(isInView));
  });

  check("after Back, Tab goes on from the link that was followed", async (page) => {
    await follow(page, "Mutants");
    const links = page.locator("#mutants a >> visible=true");
    await links.nth(40).focus();
    await page.keyboard.press("Enter");
    await page.locator("details:target").waitFor();
    await page.goBack();
    await page.waitForFunction((link) => link === document.activeElement, await links.nth(40).elementHandle());
    await page.keyboard.press("Tab");
    assert.ok(await links.nth(41).evaluate((link) => link === document.activeElement));
  });

  check("the weakest file comes first, and files can be sorted", async (page) => {
    const files = async () => (await shown(page, "#files td:first-child")).join(" ");
    assert.equal(await files(), "src/rail.rs src/sea.rs src/air.rs");
    await page.getByRole("button", { name: "Mutation score" }).click();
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

test("the header grows with its rows, and covers nothing", async () => {
  for (const width of [1024, 1100]) {
    await open("large/index.html", width, async (page) => {
      await follow(page, "src/rail.rs");
      await follow(page, "First survivor");
      const bottom = (selector) => page.locator(selector).evaluate((element) => element.getBoundingClientRect().bottom);
      assert.ok((await bottom("fieldset")) <= (await bottom("header")));
      assert.ok(await page.locator("div:has(> :target) > .line").evaluate(isInView));
    });
  }
});

test("on a phone, a wide table shows that it scrolls, and keeps the names of its rows", () =>
  open("large/index.html", 390, async (page) => {
    for (const [view, section] of [["Files", "#overview"], ["Tests", "#tests"]]) {
      await follow(page, view);
      const table = page.locator(`${section} .wide`).first();
      const edge = async () => {
        const { x, y, width } = await table.boundingBox();
        return page.screenshot({ clip: { x: x + width - 2, y: y + 1, width: 2, height: 2 } });
      };
      const withMoreToSee = await edge();
      await shoot(page, `narrow-${view}`);
      await table.evaluate((element) => element.scrollTo(1e6, 0));
      assert.notDeepEqual(await edge(), withMoreToSee, view);
      assert.ok(await table.locator("td.name").first().evaluate(isInView), view);
    }
  }));

test("the links between survivors keep to the filters", () =>
  open("twins/index.html", 1280, async (page) => {
    await follow(page, "src/lib.rs");
    await page.getByLabel("not reached").uncheck();
    await follow(page, "First survivor");
    const next = page.locator(":target a[rel=next]");
    const seen = [...(await shown(page, ":target .badge"))];
    while (await next.isVisible()) {
      await next.click();
      seen.push(...(await shown(page, ":target .badge")));
    }
    assert.ok(!seen.includes("not reached"));
    assert.ok(seen.length > 2);
    assert.equal(seen.length, (await shown(page, "details.survivor")).length);
  }));

test("advice admits that a mutant which is never triggered may be equivalent", () =>
  open("twins/index.html", 1280, async (page) => {
    await follow(page, "src/lib.rs");
    const [advice] = await shown(page, "details:has-text('a >= b') .reason");
    assert.match(advice, /equivalent.*--accepted/);
  }));

test("a killer is a link, with its file if another test has its name", () =>
  open("twins/index.html", 1280, async (page) => {
    await follow(page, "Mutants");
    await page.locator("#mutants .killed:has-text('is_zero') a").first().click();
    assert.deepEqual(await shown(page, ":target .killers a"), ["tests/two.rs: compares"]);
    await page.locator(":target .killers a").click();
    assert.match((await shown(page, "tr:target"))[0], /tests\/two.rs/);
  }));
