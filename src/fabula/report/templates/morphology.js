// Pointing at a state picks out its arrows.
const arrows = all(".automaton .arrow");
for (const state of all("[data-state]")) {
  for (const [name, on] of Object.entries({ pointerenter: true, focus: true, pointerleave: false, blur: false })) {
    state.addEventListener(name, () => {
      for (const arrow of arrows) {
        arrow.classList.toggle("lit", on && arrow.dataset.ends.split(" ").includes(state.dataset.state));
      }
    });
  }
}

// The matrix and the cards list the same tales in the same order.
const rows = all(".matrix tbody tr"), cards = all(".tale");
const [find, having] = ["find", "having"].map(byId);

function narrow() {
  const words = wordsOf(find);
  rows.forEach((row, n) => {
    const text = all("h3, .persona b", cards[n]).map((part) => part.textContent).join(" ").toLowerCase();
    const has = !having.value || Number(row.cells[having.value]?.textContent) > 0;
    row.hidden = cards[n].hidden = !(has && words.every((word) => text.includes(word)));
  });
  const shown = rows.filter((row) => !row.hidden).length;
  byId("status").textContent = shown < rows.length ? `${shown} of ${rows.length} tales` : "";
}
find.addEventListener("input", narrow);
having.addEventListener("input", narrow);

// A link to a similar tale must reach it even if the search has hidden it.
reveal = (target) => {
  if (!target?.hidden) return;
  find.value = having.value = "";
  narrow();
};
