// A plain script, so that the page can still speak when its modules do not load.

import("./main.js").catch(() => {
  const element = (id) => document.getElementById(id);
  const isFile = location.protocol === "file:";
  const advice = isFile ? "Open it from a web server, not as a file." : "Check your connection, and try again.";
  document.body.dataset.state = "failed";
  element("title").textContent = "The page did not load";
  element("detail").textContent = advice;
  element("spoken").textContent = `The page did not load. ${advice}`;
  element("meter").hidden = true;
  Object.assign(element("retry"), { hidden: false, onclick: () => location.reload() });
});
