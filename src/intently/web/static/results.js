// Comforts on the results page. Searching, rating and previewing all work without them.
(() => {
  const RESULT = "[data-intently-result]", READ_MS = 3000, MOST_IGNORED_REMINDERS = 3;
  const ROOT = new URL("..", document.currentScript.src).pathname.slice(0, -1);
  const form = document.getElementById("marks"), noted = document.getElementById("noted");
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function showMark(button, isOn) {
    for (const other of button.parentNode.querySelectorAll(`[data-undo=${button.dataset.undo}]`)) {
      const pressed = isOn && other === button;
      other.ariaPressed = pressed;
      other.value = other.value.replace(/\w+/, pressed ? other.dataset.undo : other.dataset.do);
    }
  }

  // "Back" brings the page as it once was, without the marks that were made since.
  const MARKS = `marks ${form.elements.search.value}`;
  const marksMade = () => JSON.parse(sessionStorage[MARKS] ?? "[]");
  const resultOf = (id) => document.querySelector(`[data-intently-result="${CSS.escape(id)}"]`);
  addEventListener("pageshow", (event) => {
    if (!event.persisted && performance.getEntriesByType("navigation")[0]?.type === "navigate") return;
    for (const [id, kind, isOn] of marksMade()) {
      const button = resultOf(id)?.querySelector(`[data-do=${kind}]`);
      if (button) showMark(button, isOn);
    }
  });

  // A thumb or a bookmark is sent in place, so that the list does not move under the pointer.
  form.addEventListener("submit", async (event) => {
    const button = event.submitter;
    if (!button.dataset.do) return;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form, button));
    const reply = await fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
    if (reply?.type !== "opaqueredirect") return noted.replaceChildren("That was not saved. Reload the page and try again.");
    const isOn = body.get("mark").startsWith(`${button.dataset.do} `);
    showMark(button, isOn);
    sessionStorage[MARKS] = JSON.stringify([...marksMade(), [button.closest(RESULT).dataset.intentlyResult, button.dataset.do, isOn]]);
    noted.replaceChildren("Noted.", element("a", { href: ROOT + form.elements.back.value, textContent: "Update the order" }));
    document.querySelector(".reminder")?.remove();
    sessionStorage.ignoredReminders = 0;
  });

  async function preview(link) {
    const result = link.closest(RESULT), shown = result.querySelector(".preview");
    const opener = result.querySelector("[data-preview]");
    if (shown && link === opener) {
      opener.ariaExpanded = false;
      return shown.remove();
    }
    const markup = await fetch(link.href).then((reply) => reply.text()).catch(() => "");
    const fetched = new DOMParser().parseFromString(markup, "text/html").querySelector(".preview");
    if (!fetched) return location.assign(link.href);
    result.querySelector(".preview")?.remove();
    result.append(fetched);
    opener.ariaExpanded = true;
    if (link !== opener) fetched.focus(); // the link that had the focus is gone
  }

  function closeMenus(unless) {
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(unless);
  }

  function clicked(event) {
    const link = event.target.closest("a"), result = link?.closest(RESULT);
    closeMenus(event.target);
    if (link?.matches("[data-preview]") && !(event.button || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      preview(link);
    } else if (link?.matches(".open, .window") && event.button < 2) {
      sessionStorage.opened = JSON.stringify([result.dataset.intentlyResult, Date.now()]);
    }
  }

  // On return from a result, ask once whether it helped; and stop asking someone who never answers.
  function remind() {
    if (document.hidden || !sessionStorage.opened) return;
    const [id, time] = JSON.parse(sessionStorage.opened), ignored = Number(sessionStorage.ignoredReminders ?? 0);
    delete sessionStorage.opened;
    const result = resultOf(id);
    const isRated = result?.querySelector("[data-undo=unrate][aria-pressed=true]");
    if (!result || isRated || Date.now() - time < READ_MS || ignored >= MOST_IGNORED_REMINDERS) return;
    document.querySelector(".reminder")?.remove();
    result.querySelector(".marks").before(element("span", { className: "reminder", role: "status", textContent: "Was it useful?" }));
    sessionStorage.ignoredReminders = ignored + 1;
  }

  addEventListener("keydown", (event) => {
    if (event.key === "Escape") closeMenus(null);
    const step = { j: 1, k: -1 }[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
    const results = [...document.querySelectorAll(RESULT)];
    results[results.indexOf(event.target.closest(RESULT)) + step]?.querySelector(".open").focus();
  });
  addEventListener("click", clicked);
  addEventListener("auxclick", clicked);
  addEventListener("pageshow", remind);
  document.addEventListener("visibilitychange", remind);
})();
