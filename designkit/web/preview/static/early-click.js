// Runs before the modules have loaded. A view that is clicked meanwhile goes into the address, where page.js finds it.

addEventListener("click", ({ target }) => {
  const button = target.closest("nav [data-view]");
  if (button && !button.onclick) history.replaceState(null, "", `#${button.dataset.view}`);
});
