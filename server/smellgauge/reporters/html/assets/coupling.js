// The change coupling view.

function createPairCard(pair) {
  const share = `${Math.round(100 * pair.strength)}%`;
  const examples = pair.examples.map(({ commit, subject }) => [
    createElement("code", {}, commit.slice(0, 8)),
    ` ${subject}`,
  ]);
  return createElement(
    "div",
    { class: "card" },
    createElement(
      "strong",
      {},
      `Together in ${pair.shared_commits} of ${pair.total_commits} commits (${share})`,
    ),
    createList(
      pair.paths.map((path) => createFileLink(path)),
      "plain",
    ),
    createDisclosure("Latest commits that changed both", createList(examples, "plain")),
  );
}

function drawCouplingView(state) {
  const pairs = data.change_coupling
    .filter(({ paths }) => paths.some((path) => isInDirectory(path, state)))
    .filter(({ paths }) => matchesWords(paths.join(" "), state.search));
  const emptyText = data.summary.has_history
    ? "None found."
    : "Unknown, since there is no git history.";
  setChildren(
    getElement("coupled-pairs"),
    pairs.length
      ? createElement("div", { class: "cards" }, pairs.map(createPairCard))
      : createElement("p", {}, emptyText),
  );
}
