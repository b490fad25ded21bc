(() => {
  const MILLISECONDS_BEFORE_STOPPED = 1000;
  const PROGRAMS = "script:not([type$=json])";
  // What only a reload can bring up to date.
  const signature = (page) => [...page.querySelectorAll(`link[rel=stylesheet], ${PROGRAMS}`)].map((element) => element.outerHTML).join();
  const mark = (page) => page.querySelector("[data-pf-version]").dataset;
  const loaded = { signature: signature(document), version: mark(document).pfVersion };
  let requests = 0;
  let events, stoppedTimer;

  // Folds and tabs are matched by their headings, or by their order if a heading was edited.
  function keepState(page) {
    const pairs = (selector, headings) => {
      const [olds, news] = [document, page].map((it) => [...it.querySelectorAll(selector)]);
      if (olds.length === news.length) return news.map((it, at) => [it, olds[at]]);
      const name = (it) => it.querySelector(headings)?.firstChild?.textContent;
      const take = (at) => (at < 0 ? undefined : olds.splice(at, 1)[0]);
      return news.map((it) => [it, take(olds.findIndex((old) => name(old) === name(it)))]).filter(([, old]) => old);
    };
    for (const [it, old] of pairs("details:not(#pf-errors)", "summary")) it.open = old.open;
    for (const [it, old] of pairs(".panel-tabset", "h1, h2, h3, h4, h5, h6")) it.dataset.tab = old.dataset.tab;
  }

  async function update() {
    const request = ++requests;
    const response = await fetch(location.href, { cache: "no-store" });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (request !== requests) return;
    // The path in the site's `url` has changed.
    if (response.redirected) history.replaceState(history.state, "", response.url + location.hash);
    if (response.redirected || signature(page) !== loaded.signature) return location.reload();
    if (mark(page).pfContent === mark(document).pfContent) return;
    // What the post's own scripts drew would be lost with the old body.
    if (page.querySelector(`.prose ${PROGRAMS}`)) return location.reload();
    const preparations = [];
    document.dispatchEvent(new CustomEvent("playfair:swapping", { detail: { page, waitFor: (it) => preparations.push(it) } }));
    await Promise.allSettled(preparations);
    if (request === requests) swap(page);
  }

  function swap(page) {
    const { scrollX, scrollY } = window;
    keepState(page);
    document.title = page.title;
    document.head.querySelectorAll("style").forEach((style) => style.remove());
    document.head.append(...page.head.querySelectorAll("style"));
    document.body.replaceChildren(...[...page.body.childNodes].filter((node) => !node.matches?.(PROGRAMS)));
    document.dispatchEvent(new CustomEvent("playfair:swapped"));
    scrollTo({ left: scrollX, top: scrollY, behavior: "instant" });
  }

  function showStopped(isStopped) {
    clearTimeout(stoppedTimer);
    stoppedTimer = undefined;
    document.querySelector("#pf-stopped").hidden = !isStopped;
  }

  // Browsers allow few connections to one host, so a hidden tab gives its up.
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/.playfair/events?since=" + loaded.version);
    events.onopen = () => showStopped(false);
    events.onerror = () => {
      stoppedTimer ??= setTimeout(showStopped, MILLISECONDS_BEFORE_STOPPED, true);
      // Not every browser tries again after a refused connection.
      if (events.readyState === EventSource.CLOSED) setTimeout(listen, MILLISECONDS_BEFORE_STOPPED);
    };
    events.onmessage = (event) => {
      loaded.version = event.data;
      document.dispatchEvent(new CustomEvent("playfair:rebuilt"));
      refresh();
    };
  }

  // If the server has gone, the events say so.
  const refresh = () => update().catch(() => (loaded.version = ""));
  // Asking for the page tells the server which setting its address names.
  document.addEventListener("playfair:wanted", refresh);
  document.addEventListener("visibilitychange", listen);
  listen();
})();
