// Completions under the search box, and "/" to reach it.
(() => {
  const box = document.querySelector("[role=search] [name=q]");
  const list = Object.assign(document.createElement("ul"), { id: "completions", role: "listbox", ariaLabel: "Completions" });
  const endpoint = new URL("../complete", document.currentScript.src);
  let typed = box.value, chosen = -1, timer;

  function show(queries) {
    list.replaceChildren(...queries.map((textContent, n) =>
      Object.assign(document.createElement("li"), { id: `completion-${n}`, role: "option", dir: "auto", textContent })));
    list.hidden = !queries.length;
    box.ariaExpanded = queries.length > 0;
    box.removeAttribute("aria-activedescendant");
    chosen = -1;
  }

  async function fetchCompletions() {
    const asked = typed;
    endpoint.search = new URLSearchParams({ q: asked, images: "images" in box.form.elements });
    const [, queries] = await fetch(endpoint).then((reply) => reply.json()).catch(() => []);
    if (asked === typed && document.activeElement === box) show(queries ?? []);
  }

  function move(step) {
    const options = [...list.children], places = options.length + 1; // one more for what was typed
    chosen = ((chosen + 1 + step + places) % places) - 1;
    options.forEach((option, n) => (option.ariaSelected = n === chosen));
    box.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
    box.value = options[chosen]?.textContent ?? typed;
  }

  Object.assign(box, { role: "combobox", ariaAutoComplete: "list" }).setAttribute("aria-controls", list.id);
  box.form.append(list);
  show([]);
  box.addEventListener("input", () => {
    typed = box.value;
    clearTimeout(timer);
    if (typed.trim()) timer = setTimeout(fetchCompletions, 80);
    else show([]);
  });
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[event.key];
    if (list.hidden || step === undefined || event.isComposing) return;
    event.preventDefault();
    if (step) move(step);
    else show([]);
  });
  box.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // or the box would lose focus, and close the list
    if (event.target === list) return;
    box.value = event.target.textContent;
    box.form.requestSubmit();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    box.select();
  });
})();
