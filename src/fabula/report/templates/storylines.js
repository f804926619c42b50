const index = document.getElementById("index");
const dialog = document.getElementById("evidence");
document.body.classList.add("scripted");
document.body.classList.toggle("paged", Boolean(index));

// Show the story that holds the element with this id, or else the index.
function show(id) {
  const target = document.getElementById(id);
  if (target?.closest("footer")) return;
  const story = target?.closest(".story");
  document.querySelector(".story.current")?.classList.remove("current");
  story?.classList.add("current");
  document.body.classList.toggle("reading", Boolean(story));
  if (target?.matches(".entry")) {
    if (target.matches(".lesser")) showLesser(story, true);
    target.open = true;
    target.scrollIntoView();
  } else if (story) {
    scrollTo(0, 0);
  }
}

function showLesser(story, shown) {
  story.classList.toggle("all", shown);
  story.querySelector(".more").setAttribute("aria-pressed", shown);
}

function showEvidence(entry) {
  const heading = document.createElement("h3");
  const facts = document.createElement("p");
  const [label, ...rest] = entry.querySelector(".what").parentNode.cloneNode(true).childNodes;
  heading.append(label);
  facts.append(`${entry.dataset.date} · `, ...rest);
  const evidence = entry.querySelector(".evidence").cloneNode(true);
  dialog.lastElementChild.replaceChildren(heading, facts, evidence);
  dialog.showModal();
  dialog.scrollTop = 0;
}

// Ahead of the frame's own handler, which scrolls to what must be visible by then.
document.addEventListener("click", (click) => {
  const link = click.target.closest('a[href^="#"]');
  const id = link?.getAttribute("href").slice(1);
  if (link?.hasAttribute("data-event")) {
    click.preventDefault();
    click.stopPropagation();
    showEvidence(document.getElementById(id));
  } else if (link) {
    if (id !== "content") show(id);
  } else if (click.target.matches(".more")) {
    const story = click.target.closest(".story");
    showLesser(story, !story.classList.contains("all"));
  }
}, true);
addEventListener("hashchange", () => location.hash === "#content" || show(location.hash.slice(1)));
show(location.hash.slice(1));

document.getElementById("find")?.addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/).filter(Boolean);
  let count = 0;
  for (const row of index.querySelectorAll("tbody tr")) {
    const text = `${row.textContent} ${row.dataset.words}`.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
    count += !row.hidden;
  }
  document.getElementById("found").textContent = words.length ? `${count} found` : "";
});
