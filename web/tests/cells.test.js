import assert from "node:assert/strict";
import { test } from "node:test";
import { fromClipboard, withBlock } from "../public/js/grid/cells.js";
import { BLANK, withSheets } from "../public/js/tonight/night.js";

const rows = (cells) => cells.map((row) => row.join("|"));

test("copied cells keep their quotes, blanks and commas", () => {
  const copied = 'a\t\t"say ""hi"""\r\n"two\nlines"\t6" blade\t1,5\r\n"Red" Bo\t\t\r\n';
  assert.deepEqual(rows(fromClipboard(copied)), [
    'a||say "hi"',
    'two lines|6" blade|1,5',
    '"Red" Bo||',
  ]);
});

test("a pasted block grows the sheet, and leaves the old cells as they were", () => {
  const old = [["a", "b"], ["c"]];
  assert.deepEqual(rows(withBlock(old, 1, 1, [["1", "2"], ["3"]])), ["a|b|", "c|1|2", "|3|"]);
  assert.deepEqual(rows(old), ["a|b", "c"]);
});

test("sheets go where they are aimed, and one named for the party goes to it", () => {
  const sheet = (name) => ({ name, grid: [["Name"], [name]] });
  const take = (night, names, target) => ({
    ...night,
    ...withSheets(night, names.map(sheet), target),
  });
  const who = ({ party, encounters }) =>
    [party, ...encounters.map(({ foes }) => foes)].map((cells) => cells[1]?.[0]).join();

  assert.equal(who(take(BLANK, ["us"], null)), "us,");
  const night = take(BLANK, ["orcs", "Our_Party", "rats"], null);
  assert.equal(who(night), "Our_Party,orcs,rats");
  assert.equal(who(take(night, ["bats"], null)), "Our_Party,orcs,rats,bats");
  assert.equal(who(take(night, ["bats", "cats"], 1)), "Our_Party,bats,cats,rats");
  assert.equal(who(take(night, ["war party"], 2)), "Our_Party,orcs,war party");
  assert.equal(who(take(night, ["war party"], null)), "Our_Party,orcs,rats,war party");
  assert.equal(who(take(night, ["them"], 0)), "them,orcs,rats");
});
