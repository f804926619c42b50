// Pointing at a state picks out its arrows.
const arrows = [...document.querySelectorAll(".arrow")];
for (const state of document.querySelectorAll("[data-state]")) {
  for (const [name, on] of Object.entries({ pointerenter: true, focus: true, pointerleave: false, blur: false })) {
    state.addEventListener(name, () => {
      for (const arrow of arrows) {
        arrow.classList.toggle("lit", on && arrow.dataset.ends.split(" ").includes(state.dataset.state));
      }
    });
  }
}

// The matrix and the cards list the same tales in the same order.
const rows = [...document.querySelectorAll(".matrix tbody tr")];
const cards = [...document.querySelectorAll(".tale")];
const words = cards.map((card) =>
  [...card.querySelectorAll("h3, .persona b")].map((part) => part.textContent).join(" ").toLowerCase());
const find = document.getElementById("find");
const having = document.getElementById("having");

function narrow() {
  const wanted = find.value.trim().toLowerCase();
  rows.forEach((row, n) => {
    const has = !having.value || Number(row.cells[having.value]?.textContent) > 0;
    row.hidden = cards[n].hidden = !(has && words[n].includes(wanted));
  });
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = shown < rows.length ? `${shown} of ${rows.length} tales` : "";
}
find.addEventListener("input", narrow);
having.addEventListener("input", narrow);

// A link to a similar tale must reach it even if the search has hidden it.
document.addEventListener("click", (event) => {
  const link = event.target.closest('.tale a[href^="#"]');
  if (link && document.getElementById(link.getAttribute("href").slice(1)).hidden) {
    find.value = having.value = "";
    narrow();
  }
}, true);
