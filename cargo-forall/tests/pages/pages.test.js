// Opens both pages in Chromium, and checks mutation.json against the published schema.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import Ajv from "ajv";
import addFormats from "ajv-formats";
import { schema } from "mutation-testing-report-schema";

import { follow, output, root, run, shoot, shown, open } from "./support.js";

const forall = (fixture, words, status) => run(join(root, "cargo-forall/tests/fixtures", fixture), fixture, words, status);
const visit = (name, use) => open(join("intervals", name), 1100, use);

before(() => {
  forall("intervals", "mutate --matrix --more-cases 20 --skip-test wrong --skip-test oracle");
  forall("intervals", "fuzz digits_are_counted --time 300ms");
  forall("intervals", "report", 1);
});

test("mutation.json fits the schema, with every status", () => {
  const validate = addFormats(new Ajv()).compile(schema);
  const statuses = new Set();
  for (const folder of [join(output, "intervals"), forall("workspace/root", "mutate")]) {
    const report = JSON.parse(readFileSync(join(folder, "mutation.json")));
    assert.ok(validate(report), JSON.stringify(validate.errors));
    Object.values(report.files).forEach((it) => it.mutants.forEach((it) => statuses.add(it.status)));
    assert.ok(!validate({ ...report, schemaVersion: "3" }));
  }
  const all = ["CompileError", "Ignored", "Killed", "NoCoverage", "Survived", "Timeout"];
  assert.deepEqual([...statuses].sort(), all);
});

test("the overview has both kinds of coverage for the crate and each file, and the mutators", () =>
  visit("index.html", async (page) => {
    assert.deepEqual(await shown(page, "#line-coverage small"), ["8/10"]);
    assert.match((await shown(page, "#mutation-score b"))[0], /^\d+(\.\d)?%$/);
    assert.deepEqual((await shown(page, "#files td:first-child")).sort(), ["src/lib.rs", "src/page.rs", "src/price.rs"]);
    assert.deepEqual(await shown(page, "#files tr:has-text('src/lib.rs') b"), ["33.3%", "38.4%"]);
    assert.equal((await shown(page, "#mutators td:first-child")).length, 19);
    assert.deepEqual(await shown(page, ".line"), []);
    await shoot(page, "overview");
  }));

test("a file leads to its source, with each survivor's diff and advice", () =>
  visit("index.html", async (page) => {
    await follow(page, "src/lib.rs");
    assert.deepEqual(await shown(page, "#files"), []);
    assert.match((await shown(page, ".missed")).join(), /self.start <= point/);
    const [survivor] = await shown(page, "details.not-noticed");
    assert.match(survivor, /\+ self.start.max\(other.start\) <= self.end.min\(other.end\)/);
    assert.match(survivor, /Strengthen the property.*\ntoo weak/);
    await shoot(page, "source");
    await page.goBack();
    assert.equal((await shown(page, "#files")).length, 1);
  }));

test("the filters hide and show mutants by status", () =>
  visit("index.html", async (page) => {
    await follow(page, "Mutants");
    const statuses = async () => [...new Set(await shown(page, "#mutants .badge"))].sort();
    const survivors = ["not noticed", "not reached", "not triggered"];
    assert.deepEqual(await statuses(), ["killed", ...survivors, "timed out"]);
    await page.getByLabel("killed").uncheck();
    await page.getByLabel("timed out").uncheck();
    await page.getByLabel("skipped").check();
    assert.deepEqual(await statuses(), [...survivors, "skipped"]);
    await shoot(page, "mutants");
  }));

test("a killed mutant opens on its counterexample", () =>
  visit("index.html", async (page) => {
    await follow(page, "Mutants");
    await page.locator("#mutants .timed-out:has-text('div_assign') a").click();
    assert.match((await shown(page, ":target .reason"))[0], /after \d+ cases?, shrunk to:\n +cents = 10$/);
  }));

test("the matrix marks who kills, and the tests that kill nothing are flagged", () =>
  visit("index.html", async (page) => {
    await follow(page, "Matrix");
    const table = ".matrix:has-text('src/lib.rs')";
    assert.deepEqual(await shown(page, `${table} th + th`), ["never_touching", "symmetry"]);
    assert.deepEqual(await shown(page, `${table} tr:has-text('negate < in Interval::overlaps') td`), ["✕", "·"]);
    await shoot(page, "matrix");
    await follow(page, "Tests");
    const idle = await shown(page, "#tests td:has-text('kills nothing')");
    assert.deepEqual(idle, ["symmetry property kills nothing"]);
    await shoot(page, "tests");
  }));

test("source text stays text", () =>
  visit("index.html", async (page) => {
    await follow(page, "src/page.rs");
    const source = readFileSync(join(root, "cargo-forall/tests/fixtures/intervals/src/page.rs"), "utf8");
    assert.deepEqual(await shown(page, ".line"), source.trimEnd().split("\n"));
    assert.equal(await page.title(), "intervals: mutation testing");
  }));

test("a property shows its counts, distributions and samples, as text", () =>
  visit("report.html", async (page) => {
    assert.match((await shown(page, "tr:has-text('footers') small"))[0], /^100\/1\d\d$/);
    await shoot(page, "properties");
    await follow(page, "footers");
    const titles = await shown(page, "section > h3, summary");
    const distributions = ["Classes", "n % 3", "Size of a case", "Why cases were rejected"];
    assert.deepEqual(titles, [...distributions, "Sample inputs", "Report"]);
    const rows = await shown(page, ".distribution td:first-child");
    assert.deepEqual(rows.slice(0, 3), ["<i>small</i>", "1", "2"]);
    const [share] = await shown(page, ".distribution b");
    assert.ok((await shown(page, "section > pre"))[0].includes(share), share);
    assert.match((await shown(page, ".samples")).join(), /text = "<\/script><b>"/);
    await shoot(page, "property");
  }));

test("a failing property shows its counterexample", () =>
  visit("report.html", async (page) => {
    await follow(page, "wrong");
    assert.deepEqual(await shown(page, ".counterexample"), ['text = "<h1>"\nn = 10']);
    assert.deepEqual(await shown(page, "del"), ["<h1> is too much"]);
    assert.deepEqual((await shown(page, "section > h3")).slice(0, 2), ["Counterexample", "Report"]);
    assert.deepEqual(await shown(page, ".samples"), []);
    await shoot(page, "failure");
  }));

test("a failure comes first, in the list and on its own page, and the rejected share is stated", () =>
  visit("report.html", async (page) => {
    assert.equal((await shown(page, "#properties .name a"))[0], "wrong");
    const [valid, rejected] = (await shown(page, "#properties tr:has-text('footers') b")).map(parseFloat);
    assert.ok(rejected > 0 && Math.abs(valid + rejected - 100) < 0.11, `${valid} ${rejected}`);
    await follow(page, "wrong");
    const titles = await shown(page, "h3");
    assert.equal(titles[0], "Counterexample");
    assert.ok(titles.includes("Rejected, of all cases"));
  }));

test("the last search shows its coverage over time, and the lines that it did not reach", () =>
  visit("report.html", async (page) => {
    assert.match((await shown(page, "#search td"))[0], /^digits_are_counted/);
    assert.ok((await page.locator("svg.growth path").boundingBox()).height > 0);
    await shoot(page, "search");
    await follow(page, "Unreached lines");
    const missed = (await shown(page, "#unreached .missed")).join();
    assert.match(missed, /self.start <= point/);
    assert.doesNotMatch(missed, /div_assign/);
    await shoot(page, "unreached");
  }));
