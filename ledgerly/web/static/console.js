// The console works without this file. It adds keys, confirmations, a guard against a double click, and a copy of what is typed.

addEventListener("keydown", (event) => {
  if (event.key === "Escape") return event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select")) return;

  // A key only moves the focus, so a stray one cannot pay anything.
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (control) {
    event.preventDefault();
    control.focus();
    control.select?.();
  }
  const current = document.querySelector(".queue [aria-current]")?.parentElement;
  const neighbour = { j: current?.nextElementSibling, k: current?.previousElementSibling }[event.key];
  neighbour?.firstElementChild.click();
});

addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) event.preventDefault();
  else if (form.method === "post") {
    form.ariaBusy = "true";
    sessionStorage.sent = nameOf(form);
  }
});

// What is typed outlasts a reload, another page and signing in again. It stays in this tab, until its form has gone through.
const nameOf = (form) => new URL(form.action).pathname + (form.elements.memory_id?.value ?? "");
const keyOf = (field) => `${nameOf(field.form)} ${field.name}`;
addEventListener("input", ({ target }) => target.matches("[data-keep]") && sessionStorage.setItem(keyOf(target), target.value));
if (document.querySelector(".notice.done")) {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(`${sessionStorage.sent} `)) sessionStorage.removeItem(key);
}
if (sessionStorage.sent === "/sign-out") sessionStorage.clear();
for (const field of document.querySelectorAll("[data-keep]")) {
  const kept = sessionStorage.getItem(keyOf(field));
  if (kept && kept !== field.value) {
    field.value = kept;
    field.closest("details")?.setAttribute("open", "");
  }
}
const unsent = document.querySelector("[data-unsent]");
const shown = [...document.querySelectorAll("[data-keep]")].map(keyOf);
for (const [key, text] of Object.entries(sessionStorage)) {
  if (!unsent || !text || !key.startsWith(unsent.dataset.unsent) || !key.endsWith(" text") || shown.includes(key)) continue;
  const card = unsent.content.firstElementChild.cloneNode(true);
  card.querySelector("textarea").value = text;
  card.querySelector("button").onclick = () => (sessionStorage.removeItem(key), card.remove());
  unsent.before(card);
}

addEventListener("click", ({ target }) => {
  if (!target.dataset?.insert) return;
  const box = target.form.elements.text;
  box.value = [box.value.trim(), target.dataset.insert].filter(Boolean).join("\n\n");
  box.dispatchEvent(new Event("input", { bubbles: true }));
  box.focus();
});

const [queue, selected] = [".queue", ".queue [aria-current]"].map((selector) => document.querySelector(selector));
if (selected) queue.scrollTo(selected.offsetLeft - 40, selected.offsetTop - queue.clientHeight / 2);
document.querySelector(".edit[open]")?.scrollIntoView({ block: "center" });

// After Back, the browser may show the page as it was left.
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));
