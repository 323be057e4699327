// Reports what a searcher does with a list of results.
(() => {
  const endpoint = new URL("../track", document.currentScript.src);
  const RESULT = "[data-intently-result]";

  function report(element, event) {
    const token = element.closest("[data-intently-token]")?.dataset.intentlyToken;
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    // A beacon outlives the page, so the link opens at once and as it was written.
    if (token) navigator.sendBeacon(endpoint, JSON.stringify({ token, events: [{ id, ...event }] }));
  }

  function opened({ target, button }) {
    const result = target.closest?.("a[href]")?.closest(RESULT);
    if (result && button < 2) report(result, { type: "click", result: result.dataset.intentlyResult });
  }

  function unfolded({ target }) {
    const list = target.open && target.closest("[data-intently-token]");
    if (!list) return;
    const visible = [...list.querySelectorAll(RESULT)].filter((r) => !r.closest("details:not([open])"));
    report(list, { type: "shown", results: visible.map((r) => r.dataset.intentlyResult) });
  }

  addEventListener("click", opened);
  addEventListener("auxclick", opened);
  addEventListener("toggle", unfolded, true);
})();
