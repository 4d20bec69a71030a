import assert from "node:assert/strict";
import { test } from "node:test";
import { createRow, describeList, type Hotspot } from "../src/hotspotRows.ts";

const hotspot: Hotspot = {
  uri: "file:///project/a.py",
  line: 4,
  character: 6,
  name: "Cart",
  kind: "class",
  reason: "3 commits",
  findings: [{ rule: "god-class", title: "God Class", message: "Split it." }],
};

test("a row names the smell and the line, and its children give the reasons", () => {
  const { label, description, children } = createRow(hotspot, "a.py");
  assert.deepEqual([label, description], ["Cart", "God Class · a.py:5"]);
  assert.deepEqual(
    children.map((child) => child.label),
    ["Split it.", "3 commits", "a.py:5"],
  );
});

test("the message tells an empty, a truncated and a failed ranking apart", () => {
  assert.match(describeList({ hotspots: [], totalCount: 0, errors: [] }) ?? "", /^No function/);
  assert.equal(describeList({ hotspots: [], totalCount: 0, errors: ["unreadable"] }), "unreadable");
  assert.equal(describeList({ hotspots: [hotspot], totalCount: 9, errors: [] }), "The worst 1 of 9.");
  assert.equal(describeList({ hotspots: [hotspot], totalCount: 1, errors: [] }), undefined);
});
