document.documentElement.classList.add("ready");
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const wordsOf = (input) => input.value.toLowerCase().split(/[\s,·]+/).filter(Boolean);

// A page that hides some of its parts sets this to what shows the target of a link.
let reveal = () => {};

function follow(id) {
  const target = byId(id);
  reveal(target);
  if (!target) return;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.defaultPrevented) return;
  const hash = link.getAttribute("href");
  // Inside a notebook the page has no address of its own, and a link to a part would leave it.
  if (location.protocol === "about:" || hash === location.hash) {
    event.preventDefault();
    follow(hash.slice(1));
  }
});
addEventListener("hashchange", () => follow(location.hash.slice(1)));
queueMicrotask(() => follow(location.hash.slice(1)));

// Paper cannot be clicked: sources, checks and what was left out are unfolded for printing.
addEventListener("beforeprint", () => {
  for (const details of all("details.printed")) details.open = true;
});

