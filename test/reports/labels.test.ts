import fc from "fast-check";
import { expect, test } from "vitest";
import { runLabel } from "../../reports/history/run-labels.js";
import { shortenApart } from "../../reports/html/shorten.js";

const within = (room, texts) => shortenApart(texts.map((text) => ({ text, fits: (one) => [...one].length <= room })));

test("a label that fits stays whole, and a longer one keeps both ends and whole letters", () => {
  expect(within(11, ["short", "abcdefghijklmnopqrstuvwxyz", "😀".repeat(20)])).toEqual([
    "short",
    "abcd…uvwxyz",
    "😀😀😀😀…😀😀😀😀😀😀",
  ]);
});

test("two labels that differ in one letter stay apart, wherever it is", () => {
  fc.assert(
    fc.property(fc.nat(100), fc.nat(100), fc.integer({ min: 12, max: 60 }), (before, after, room) => {
      const [one, other] = within(
        room,
        ["A", "B"].map((letter) => "x".repeat(before) + letter + "x".repeat(after)),
      );
      expect(one).not.toBe(other);
      expect(one.length).toBeLessThanOrEqual(room);
    }),
    { seed: 1 },
  );
});

test("runs of one instant are numbered in their order", () => {
  const runs = ["03:00:05Z", "03:00:05.000Z", "03:01:07Z"].map((time) => ({ createdAt: `2026-01-02T${time}` }));
  expect(runs.map((_, at) => runLabel({ runs }, at))).toEqual([
    "2026-01-02 03:00:05 (1)",
    "2026-01-02 03:00:05 (2)",
    "2026-01-02 03:01",
  ]);
});
