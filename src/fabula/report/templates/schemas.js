const picker = document.getElementById("category");
const search = document.getElementById("search");
const elsewhere = document.getElementById("elsewhere");
const sections = [...document.querySelectorAll(".category")];
const counted = (n) => `${n} schema${n === 1 ? "" : "s"}`;

// Every word of the query must begin a word of one of the schema's verbs.
const begins = (verb, word) => ` ${verb}`.includes(` ${word}`);

function update() {
  const words = search.value.toLowerCase().split(/[\s,·]+/).filter(Boolean);
  let shown = 0, outside = 0;
  for (const section of sections) {
    let found = 0;
    for (const card of section.querySelectorAll(".schema")) {
      const verbs = card.dataset.verbs.split("|");
      card.hidden = !words.every((word) => verbs.some((verb) => begins(verb, word)));
      if (card.hidden) continue;
      found += 1;
      card.querySelectorAll(".grid tbody th").forEach((cell, row) => {
        cell.classList.toggle("found", words.some((word) => begins(verbs[row], word)));
      });
    }
    for (const divider of section.querySelectorAll(".divider")) divider.hidden = words.length > 0;
    const picked = !picker.value || picker.value === section.id;
    section.hidden = !picked || !found;
    if (picked) shown += found;
    else outside += found;
  }
  document.getElementById("status").textContent =
    counted(shown) + (words.length ? ` with “${words.join("” and “")}”` : "");
  elsewhere.hidden = !words.length || !outside;
  elsewhere.textContent = `Show ${outside} in other categories`;
  for (const link of document.querySelectorAll(".overview a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === `#${picker.value}`);
  }
}

// A link to a category or a schema shows it, whatever was picked or typed before.
function reveal(id) {
  const target = document.getElementById(id);
  const section = target?.closest(".category");
  if (section && (target === section || section.hidden || target.hidden)) {
    picker.value = section.id;
    search.value = "";
    update();
  }
  return section && target;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) reveal(link.getAttribute("href").slice(1));
}, true);
const follow = () => reveal(location.hash.slice(1))?.scrollIntoView();
addEventListener("hashchange", follow);

function refresh() {
  update();
  const content = document.getElementById("content");
  if (content.getBoundingClientRect().top < 0) scrollTo(0, content.offsetTop);
}
picker.addEventListener("change", refresh);
search.addEventListener("input", refresh);
elsewhere.addEventListener("click", () => {
  picker.value = "";
  refresh();
  picker.focus();
});

// Pointing at a role picks it out in the grid and the passages.
let faded = [];
document.addEventListener("pointerover", (event) => {
  for (const element of faded) element.classList.remove("faded");
  const pointed = event.target.closest("[data-role]");
  const all = pointed ? [...pointed.closest(".schema").querySelectorAll("[data-role]")] : [];
  faded = all.filter((element) => element.dataset.role !== pointed.dataset.role);
  for (const element of faded) element.classList.add("faded");
});

update();
follow();
