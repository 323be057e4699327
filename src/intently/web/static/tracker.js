// Intently's tracker: what a searcher does with the results, and on the pages that follow.
(() => {
  if (navigator.globalPrivacyControl) return;

  const script = document.currentScript;
  const ENDPOINT = new URL("../track", script.src);
  const KEPT_PARAMETERS = script.dataset.intentlyParams?.match(/[^\s,]+/g) ?? [];
  const LIST = "[data-intently-token]";
  const RESULT = "[data-intently-result]";
  const IGNORED = "[data-intently-ignore]";
  const PRIVATE = "form, input, textarea, select, [contenteditable], [data-intently-private]";
  const NOT_PROSE = "script, style, noscript, nav, header, footer, aside, button";
  const [SETTLE_MS, BATCH_MS, LINGER_MS] = [250, 2000, 2000];
  const [OPENING_MS, IDLE_MS] = [30_000, 30 * 60_000];
  const [TITLE, EXCERPT, ADDRESS, BATCH] = [200, 300, 2048, 20];

  // ---- Plumbing

  // No fault here may reach the host page.
  const safely = (action) => (argument) => {
    try {
      action(argument);
    } catch (error) {
      console.warn("Intently:", error);
    }
  };

  function on(types, action) {
    for (const type of types.split(" ")) {
      addEventListener(type, safely(action), { capture: true, passive: true });
    }
  }

  // Runs the action once, some time after the first of many calls.
  function later(action, delay) {
    let timer;
    const run = safely(() => ((timer = null), action()));
    return () => (timer ??= setTimeout(run, delay));
  }

  // One stored value. Where storage is blocked or full, it lasts as long as the page.
  function slot(storage, name) {
    const key = `intently-${name}`;
    let unsaved = null;
    return {
      get() {
        try {
          return unsaved ?? JSON.parse(window[storage].getItem(key));
        } catch {
          return null;
        }
      },
      set(value) {
        unsaved = value;
        try {
          if (value) window[storage].setItem(key, JSON.stringify(value));
          else window[storage].removeItem(key);
          unsaved = null;
        } catch {}
      },
    };
  }

  const since = (time) => Date.now() - time;
  const isVisible = () => document.visibilityState === "visible";
  const isDrawn = (element) => element.getClientRects().length > 0;
  const elementOf = (node) => (node instanceof Element ? node : node?.parentElement);
  const tokenOf = (element) => element.closest(LIST)?.dataset.intentlyToken;
  const withoutFragment = (address) => address.split("#")[0];
  const navigationType = () => performance.getEntriesByType("navigation")[0]?.type;

  // ---- Reports

  const ended = slot("localStorage", "ended");
  const firstUsed = new Map();
  let waiting = [];
  let count = 0;

  // After a logout in any tab, the searches from before it fall silent.
  function isOpen(token) {
    if (!firstUsed.has(token)) firstUsed.set(token, Date.now());
    return token && firstUsed.get(token) > ended.get();
  }

  function report(token, event) {
    if (!isOpen(token)) return;
    // Rising, as events that arrive together are ordered by id.
    const id = `${Date.now()}-${1e6 + count++}-${crypto.getRandomValues(new Uint32Array(1))}`;
    waiting.push({ token, event: { id, ...event } });
    sendSoon();
  }

  function send() {
    reportShown();
    while (waiting.length) {
      const { token } = waiting[0];
      const batch = waiting.filter((entry) => entry.token === token).slice(0, BATCH);
      waiting = waiting.filter((entry) => !batch.includes(entry));
      const body = JSON.stringify({ token, events: batch.map((entry) => entry.event) });
      // It outlives the page like a beacon, but no referrer policy can blank its Origin header.
      fetch(ENDPOINT, { method: "POST", body, keepalive: true, referrerPolicy: "no-referrer" })
        .then(async (reply) => reply.ok || console.warn("Intently:", (await reply.json()).error))
        .catch(() => {});
    }
  }
  const sendSoon = later(send, BATCH_MS);

  // ---- What may be told of a page

  // Forms put what was typed into the query string, and links put secrets there.
  function plain(address) {
    const url = new URL(address);
    const kept = [...url.searchParams].filter(([name]) => KEPT_PARAMETERS.includes(name));
    const query = kept.length ? `?${new URLSearchParams(kept)}` : "";
    return (url.origin + url.pathname + query).slice(0, ADDRESS);
  }

  const isPrivate = (element) => element.isContentEditable || element.closest(PRIVATE);
  const shortened = (text, most) => [...text.replace(/\s+/g, " ").trim()].slice(0, most).join("");

  function excerpt() {
    const root = document.querySelector("main, [role=main]") ?? document.body;
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    let text = "";
    while (text.length < EXCERPT && texts.nextNode()) {
      const { data, parentElement: parent } = texts.currentNode;
      if (!data.trim() || isPrivate(parent) || parent.closest(NOT_PROSE)) continue;
      if (isDrawn(parent)) text += ` ${data.trim()}`;
    }
    return shortened(text, EXCERPT);
  }

  // ---- The trail, which all tabs share

  // token; from: the results' address; pages: those visited, by result id or else by address;
  // links: the result that an address stands for; opening: the link or form last used.
  const stored = slot("localStorage", "trail");
  const lastActive = slot("localStorage", "active");

  function trail() {
    if (since(lastActive.get()) > IDLE_MS) stored.set(null);
    return stored.get();
  }

  function changeTrail(token, change) {
    const current = trail();
    if (!token || current?.token !== token) return;
    change(current);
    stored.set(current);
  }

  function beginTrail(token) {
    if (!isOpen(token)) return stored.set(null);
    const isNew = trail()?.token !== token;
    lastActive.set(Date.now());
    if (isNew) stored.set({ token, from: plain(location.href), pages: {}, links: {} });
  }

  function endAtLogout() {
    pauseDwell();
    send();
    for (const kept of [stored, lastActive, away]) kept.set(null);
    ended.set(Date.now());
  }

  let stirredAt = 0;

  function stir() {
    if (since(stirredAt) < 1000) return;
    if (trail()) lastActive.set(Date.now());
    else if (since(Math.max(stirredAt, visit?.began)) > IDLE_MS) leave();
    stirredAt = Date.now();
  }

  // ---- Visits and dwell

  let visit = null; // this page, if it is on a trail

  function arrive(referrer, isReturn) {
    const current = trail();
    if (!current) return;
    const answersForm = current.opening?.byForm; // and so may repeat what was typed
    const { token, from, pages, links } = current;
    const [here, url] = [withoutFragment(location.href), plain(location.href)];
    const previous = referrer.startsWith(`${location.origin}/`) ? plain(referrer) : "";
    const opening = since(current.opening?.at) < OPENING_MS ? current.opening : {};
    // A redirect changes the address, and some referrer policies leave only the origin.
    const isFromResults = [from, `${location.origin}/`].includes(previous) && !isReturn;
    const isOpening = opening.href === here || (isFromResults && !Object.hasOwn(links, here));
    const result = (isOpening && opening.result) || links[here];
    const key = result ?? url;
    const isKnown = Object.hasOwn(pages, key);
    if (isReturn && !isKnown) return;
    if (!(isReturn || previous || isOpening || (result && !isKnown))) return stored.set(null);
    if (isPrivate(document.body)) return;

    if (isOpening && opening.byMenu && result) report(token, { type: "click", result });
    if (!isKnown) {
      const told = [from, ...Object.values(pages).map((page) => page.url)];
      const texts = answersForm || { title: shortened(document.title, TITLE), excerpt: excerpt() };
      // A private page, or one without this script, is not named as a referrer either.
      referrer = told.includes(previous) ? previous : "";
      report(token, { type: "visit", url, referrer, result, ...texts });
      send();
    }
    const page = isKnown ? pages[key] : { url, seconds: 0, actions: [] };
    visit = { token, key, page, began: Date.now() };
    lastActive.set(Date.now());
    changeTrail(token, (changed) => {
      changed.pages[key] = page;
      if (result) changed.links[here] = result;
      if (isOpening || answersForm) changed.opening = null;
    });
    resumeDwell();
  }

  const saveVisit = () => changeTrail(visit.token, ({ pages }) => (pages[visit.key] = visit.page));

  function resumeDwell() {
    if (visit && isVisible()) visit.visibleAt ??= Date.now();
  }

  // Intently takes a page's longest dwell, so each report is the total so far.
  function pauseDwell() {
    if (!visit?.visibleAt) return;
    const { token, key, page, visibleAt } = visit;
    const until = Math.min(Date.now(), Math.max(stirredAt, visibleAt) + IDLE_MS);
    page.seconds += Math.max(0, until - visibleAt) / 1000;
    visit.visibleAt = null;
    report(token, { type: "dwell", result: key, seconds: +page.seconds.toFixed(1) });
    saveVisit();
  }

  function leave() {
    pauseDwell();
    visit = null;
  }

  // ---- Clicks, and the time away on a page that cannot report for itself

  const away = slot("sessionStorage", "away");

  function follow({ type, target, button }) {
    const byMenu = type === "contextmenu"; // it may open a tab, and only that tab will know
    if (!byMenu && button > 1) return;
    if (!byMenu && elementOf(target)?.closest("[data-intently-end]")) return endAtLogout();
    const link = elementOf(target)?.closest("a[href]");
    if (!link) return;
    const href = withoutFragment(link.href);
    const token = tokenOf(link);
    const item = token && !link.closest(IGNORED) ? link.closest(RESULT) : null;
    const result = item?.dataset.intentlyResult;
    if (result) beginTrail(token);
    changeTrail(trail()?.token, (current) => {
      current.opening = { href, result, byMenu, at: Date.now() };
      if (result && !byMenu) current.links[href] = result;
    });
    if (byMenu) return;
    if (!result) return away.set(null);
    // With several results opened at once, the time away belongs to none in particular.
    const other = away.get();
    const isAlone = !(since(other?.at) < OPENING_MS) || other.result === result;
    away.set({ token, result: isAlone ? result : null, at: Date.now() });
    clearTimeout(lingering);
    noteShown();
    report(token, { type: "click", result });
    send();
  }

  function submit() {
    away.set(null);
    changeTrail(trail()?.token, (current) => (current.opening = { byForm: true }));
  }

  function goAway() {
    const click = away.get();
    if (click && since(click.at) < OPENING_MS) away.set({ left: Date.now(), ...click });
  }

  function comeBack() {
    const { token, result, left } = away.get() ?? {};
    away.set(null);
    const current = trail();
    if (!result || !left || current?.token !== token) return;
    changeTrail(token, (changed) => (changed.opening = null));
    if (Object.hasOwn(current.pages, result)) return; // it measured its own dwell
    report(token, { type: "dwell", result, seconds: Math.max(0, since(left)) / 1000 });
    send();
  }

  // ---- Pointer actions, on a result or on a visited page

  const pointed = new Set();
  let hovered, lingering;

  function point(node, action) {
    const element = elementOf(node);
    if (!element || element.closest(IGNORED)) return;
    const result = element.closest(RESULT)?.dataset.intentlyResult;
    if (result) {
      const key = JSON.stringify([tokenOf(element), result, action]);
      if (!pointed.has(key)) report(tokenOf(element), { type: "pointer", result, action });
      pointed.add(key);
    } else if (visit && !isPrivate(element) && !visit.page.actions.includes(action)) {
      visit.page.actions.push(action);
      report(visit.token, { type: "pointer", result: visit.key, action });
      saveVisit();
    }
  }

  function hover({ target, pointerType }) {
    const element = elementOf(target);
    const over = element?.closest(RESULT) ?? element?.closest("a[href], img");
    if (over === hovered || pointerType === "touch") return;
    clearTimeout(lingering);
    hovered = over;
    const lingered = () => isVisible() && over.matches(":hover") && point(over, "hover");
    if (over) lingering = setTimeout(safely(lingered), LINGER_MS);
  }

  // ---- Which results were on screen

  const onScreen = new Set();
  const screens = new Map(); // one for each search, view and page

  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, intersectionRatio, intersectionRect } of entries) {
        if (intersectionRatio >= 0.5 || intersectionRect.height >= innerHeight / 2) {
          onScreen.add(target);
        } else onScreen.delete(target);
      }
      lookSoon();
    },
    { threshold: [0, 0.1, 0.25, 0.5] },
  );

  function noteShown() {
    for (const list of isVisible() ? document.querySelectorAll(LIST) : []) {
      const { intentlyToken: token, intentlyView: view, intentlyPage: page } = list.dataset;
      const key = JSON.stringify([token, view, page]);
      const before = screens.get(key)?.results ?? [];
      const items = [...list.querySelectorAll(RESULT)];
      const ids = items.map((item) => item.dataset.intentlyResult);
      const seen = ids.filter((id, n) => id && (onScreen.has(items[n]) || before.includes(id)));
      const results = [...new Set([...before.filter((id) => !ids.includes(id)), ...seen])];
      if (results.length === before.length) continue;
      screens.set(key, { token, results, view: view || undefined, page: +page || 1, isNew: true });
      sendSoon();
    }
  }

  function reportShown() {
    for (const screen of screens.values()) {
      const { token, isNew, ...shown } = screen;
      if (isNew) report(token, { type: "shown", ...shown });
      screen.isNew = false;
    }
  }

  // ---- What this page is: results, or a page to visit. A single-page app changes that as it runs.

  let last = null;

  function look() {
    const lists = [...document.querySelectorAll(LIST)];
    const list = lists.find((element) => [element, ...element.children].some(isDrawn));
    const now = { url: plain(location.href), token: list?.dataset.intentlyToken };
    const [before, isReturn] = [last, ["reload", "back_forward"].includes(navigationType())];
    last = now;
    for (const item of document.querySelectorAll(RESULT)) watcher.observe(item);
    if (list) {
      leave();
      if (!before && isReturn) comeBack();
      if (before?.token !== now.token) beginTrail(now.token);
      noteShown();
    } else if (before?.url !== now.url) {
      leave();
      arrive(before?.url ?? document.referrer, !before && isReturn);
    }
  }
  const lookSoon = later(look, SETTLE_MS);

  function hide() {
    if (last.token) goAway();
    pauseDwell();
    send();
  }

  function show() {
    if (last.token) comeBack();
    stir();
    resumeDwell();
    lookSoon();
  }

  const start = safely(() => {
    if ("intentlyEnd" in script.dataset) endAtLogout();
    on("pointermove pointerdown keydown wheel", stir);
    on("click auxclick contextmenu", follow);
    on("submit formdata", submit);
    on("intently:end", endAtLogout);
    on("pointermove", hover);
    on("dragstart", ({ target }) => point(target, "drag"));
    on("selectionchange", () => {
      if (!getSelection().isCollapsed) point(getSelection().anchorNode, "select");
    });
    // Browsers also scroll by themselves, to an anchor or to where the page was left.
    on("scroll", () => stirredAt >= visit?.began && point(document.body, "scroll"));
    on("visibilitychange", () => (isVisible() ? show() : hide()));
    on("pagehide", hide);
    on("pageshow", ({ persisted }) => persisted && show());
    on("popstate", lookSoon);
    const anyChange = { subtree: true, childList: true, attributes: true };
    new MutationObserver(lookSoon).observe(document, anyChange);
    look();
  });

  function startWhenShown() {
    if (document.prerendering) document.addEventListener("prerenderingchange", start);
    else start();
  }

  if (document.readyState !== "loading") startWhenShown();
  else document.addEventListener("DOMContentLoaded", startWhenShown, { once: true });
})();
