"use strict";
// Controls do nothing without a script, so they are hidden until it runs.
for (const element of document.querySelectorAll("[data-needs-script]")) element.hidden = false;

// Paper cannot be clicked: what the methods leave folded is unfolded for printing.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("footer details")) details.open = true;
});

// Inside a notebook the page has no address of its own, and a link to a part would leave it.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link && location.protocol === "about:") {
    event.preventDefault();
    document.getElementById(link.getAttribute("href").slice(1))?.scrollIntoView();
  }
});

