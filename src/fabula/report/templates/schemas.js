const [picker, search, elsewhere] = ["category", "search", "elsewhere"].map(byId);
const sections = all(".category");

// Every word of the query must begin a word of one of the schema's verbs.
const begins = (verb, word) => ` ${verb}`.includes(` ${word}`);

function update() {
  const words = wordsOf(search);
  let shown = 0, outside = 0;
  for (const section of sections) {
    let found = 0;
    for (const card of all(".schema", section)) {
      const verbs = card.dataset.verbs.split("|");
      card.hidden = !words.every((word) => verbs.some((verb) => begins(verb, word)));
      if (card.hidden) continue;
      found += 1;
      all(".grid tbody th", card).forEach((cell, row) => {
        cell.classList.toggle("found", words.some((word) => begins(verbs[row], word)));
      });
    }
    for (const divider of all(".divider", section)) divider.hidden = words.length > 0;
    const picked = !picker.value || picker.value === section.id;
    section.hidden = !picked || !found;
    if (picked) shown += found;
    else outside += found;
  }
  const partial = document.querySelector("main > .cut, .category > .cut") ? " on this page" : "";
  byId("status").textContent =
    `${shown} schema${shown === 1 ? "" : "s"}${words.length ? ` with “${words.join("” and “")}”` : ""}${partial}`;
  elsewhere.hidden = !words.length || !outside;
  elsewhere.textContent = `Show ${outside} in other categories`;
  for (const link of all(".overview a")) link.ariaCurrent = link.getAttribute("href") === `#${picker.value}`;
}

// A link to a category or a schema shows it, whatever was picked or typed before.
reveal = (target) => {
  const section = target?.closest(".category");
  if (section && (target === section || section.hidden || target.hidden)) {
    picker.value = section.id;
    search.value = "";
    update();
  }
};

function refresh() {
  update();
  if (byId("content").getBoundingClientRect().top < 0) scrollTo(0, byId("content").offsetTop);
}
picker.addEventListener("change", refresh);
search.addEventListener("input", refresh);
elsewhere.addEventListener("click", () => {
  picker.value = "";
  refresh();
  picker.focus();
});

// Pointing at a role picks it out in the drawings and the passages.
let faded = [];
document.addEventListener("pointerover", (event) => {
  for (const element of faded) element.classList.remove("faded");
  const pointed = event.target.closest("[data-role]");
  const roles = pointed ? all("[data-role]", pointed.closest(".schema")) : [];
  faded = roles.filter((element) => element.dataset.role !== pointed.dataset.role);
  for (const element of faded) element.classList.add("faded");
});

update();
