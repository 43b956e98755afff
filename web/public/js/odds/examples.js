// Questions for a newcomer to start from.

/** @type {{ title: string, rolls: string[], mode?: import("../../../protocol.js").Mode, given?: string }[]} */
export const EXAMPLES = [
  { title: "Two ways to roll an ability", rolls: ["3d6", "4d6kh3"] },
  { title: "Advantage and disadvantage", rolls: ["d20", "2d20kh1", "2d20kl1"], mode: "at_least" },
  { title: "Greatsword or greataxe", rolls: ["2d6 + 3", "d12 + 3"], mode: "at_least" },
  { title: "Count successes, and 10s explode", rolls: ["6d10!cs>=8"] },
  { title: "A Vampire roll, from the library", rolls: ["vtm.roll(5, difficulty = 7).outcome"] },
  { title: "Fate dice", rolls: ["4dF + 2"], mode: "at_least" },
  {
    title: "An attack, with critical hits",
    rolls: [
      "let die = d20\nlet hit = die + 5 >= 15\nif die == 20 { 4d6 + 3 }\nelse if hit { 2d6 + 3 }\nelse { 0 }",
    ],
  },
  {
    title: "Only the rolls that were doubles",
    rolls: ["let a = d6\nlet b = d6\na + b"],
    given: "a == b",
  },
  {
    title: "Best play: when to reroll",
    rolls: [
      'let first = d6\nlet move = choose(["keep", "reroll"])\nif move == "keep" { first } else { d6 }',
    ],
  },
];

/** @type {[notation: string, meaning: string][]} */
export const NOTATION = [
  ["3d6 + 2", "Three six-sided dice, and 2"],
  ["4d6kh3", "Keep the highest 3 (kl: the lowest)"],
  ["2d6ro1", "Reroll a 1 once (rr: until it is gone)"],
  ["3d6!", "The top face adds another die"],
  ["8d10cs>=7", "Count the dice that show 7 or more"],
  ["d20 + 5 >= 15", "The chance that it is so"],
  ["max(d8, d6)", "The better of two rolls"],
  ["d%, 4dF", "Percentile dice, and Fate dice"],
  ["d[0, 1, 1, 2]", "A die with those faces"],
];
