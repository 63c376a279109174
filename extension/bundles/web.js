// Generated from extension/content by `npm run build`. Do not edit.
"use strict";
(() => {
  // content/background-client.js
  var background = {
    /** @type {Status | null} Null until the background first responds. */
    status: null,
    /**
     * Returns the response, or null if the extension was updated or removed since the page loaded.
     * @param {ToBackground} message
     * @returns {Promise<any>}
     */
    async sendMessage(message) {
      try {
        return await chrome.runtime.sendMessage(message) ?? null;
      } catch {
        return null;
      }
    },
    /** Also starts the background worker, so that its socket is open before results are read. */
    async refreshStatus() {
      this.status = await this.sendMessage({ kind: "status" }) ?? this.status;
    },
    /**
     * Calls `listener` until `signal` aborts. A return value other than undefined is the response.
     * @param {(message: ToTab) => unknown} listener
     * @param {AbortSignal} [signal]
     */
    addListener(listener, signal) {
      const handleMessage = (message, _sender, sendResponse) => {
        const response = listener(message);
        if (response !== void 0) sendResponse(response);
      };
      chrome.runtime.onMessage.addListener(handleMessage);
      signal?.addEventListener(
        "abort",
        () => chrome.runtime?.onMessage.removeListener(handleMessage)
      );
    }
  };
  var statusLoaded = background.refreshStatus();
  background.addListener((message) => {
    if (message.kind === "status") background.status = message.status;
  });
  addEventListener("pageshow", (event) => event.persisted && background.refreshStatus());

  // content/dom.js
  function isParsed(node) {
    if (document.readyState !== "loading") return true;
    if (node === document.body || !node.parentNode) return false;
    return node.nextSibling !== null || isParsed(node.parentNode);
  }
  function joinSelectors(selectors) {
    return `:is(${selectors.join(", ")})`;
  }
  function queryPreferred(root, selectors) {
    for (const selector of selectors) {
      const element = root.querySelector(joinSelectors([selector]));
      if (element) return element;
    }
    return null;
  }
  function runAfterPaint(callback) {
    if (document.hidden) return void setTimeout(callback);
    const scheduleCallback = () => {
      cancelAnimationFrame(frameId);
      document.removeEventListener("visibilitychange", scheduleCallback);
      setTimeout(callback);
    };
    const frameId = requestAnimationFrame(scheduleCallback);
    document.addEventListener("visibilitychange", scheduleCallback);
  }
  var OPENING_EVENT_TYPES = (
    /** @type {const} */
    ["click", "auxclick", "contextmenu"]
  );

  // content/features/result-clicks.js
  function getOpenMethod({ type, button, pointerType }) {
    if (type === "contextmenu") return "menu";
    if (type === "auxclick") return button === 1 ? "middle" : null;
    return pointerType ? "click" : "keyboard";
  }
  function reportBlockClick(view, link, how) {
    if (view.endSignal.aborted || view.status !== "results" || !view.maySend) return;
    const target = view.options.readBlockLink?.(link);
    if (!target || !view.mayRecordResult(target)) return;
    view.exposure.flushTotals();
    background.sendMessage({
      kind: "opening",
      opening: { ...target, page: view.id, href: link.href, rank: null, how }
    });
  }
  function reportClick(view, event) {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const how = getOpenMethod(event);
    if (!link || !how) return;
    const entry = view.list.findEntry(event) ?? view.readClickedList(event);
    if (!entry) return reportBlockClick(view, link, how);
    const url = view.options.getDestination(link, entry);
    if (!url || !view.maySend) return;
    if (!view.mayRecordResult({ url }) || !view.mayRecordResult(entry.result)) return;
    const { rank, title = "" } = entry.result;
    const block = view.options.page.surface === "ai_mode" ? "ai_overview" : void 0;
    if (!view.endSignal.aborted) view.exposure.flushTotals();
    background.sendMessage({
      kind: "opening",
      opening: { page: view.id, href: link.href, url, title, rank, how, block },
      result: entry.result
    });
  }
  function trackResultClicks(view) {
    const options = { capture: true, signal: view.disposeSignal };
    for (
      const type of
      /** @type {const} */
      ["click", "auxclick", "contextmenu"]
    ) {
      addEventListener(type, (event) => reportClick(view, event), options);
    }
    return {};
  }

  // content/ranking/ranking-hint.js
  var WAIT_FOR_ADVICE = { needs_advice: true };
  function mayChangeList(hint) {
    const { needs_advice, first_url, advice_hosts = [], site_levels = {} } = hint;
    return Boolean(
      needs_advice || first_url || advice_hosts.length || Object.keys(site_levels).length
    );
  }
  function listDomains(url) {
    const host = URL.parse(url)?.hostname.replace(/\.$/, "") ?? "";
    const labels = host.replace(/(?<=^|\.)(?:www\d?|m|mobile|amp)\.(?=[^.]+\.)/g, "").split(".");
    return labels.map((_, start) => labels.slice(start).join("."));
  }
  function evaluateHint(hint, results) {
    const { first_url, advice_hosts = [] } = hint;
    const levels = new Map(Object.entries(hint.site_levels ?? {}));
    const rows = results.map(({ rank, url }) => {
      const domains = listDomains(url);
      const level = domains.map((domain) => levels.get(domain)).find(Boolean);
      return { rank, url, level, host: domains[0] };
    });
    const firstRow = rows.find(({ url }) => url === first_url);
    const hosts = first_url && !firstRow ? [...advice_hosts, listDomains(first_url)[0]] : advice_hosts;
    const needsAdvice = rows.some(
      ({ level, host }) => level === "raise" || level === "lower" || hosts.includes(host)
    );
    const getPriority = (row) => (row.level === "pin" ? 2 : 0) + (row === firstRow ? 1 : 0);
    const layout = {
      order: rows.toSorted((a, b) => getPriority(b) - getPriority(a)).map(({ rank }) => rank),
      hidden: rows.filter(({ level }) => level === "hide").map(({ rank }) => rank)
    };
    return { layout, needsAdvice: needsAdvice || Boolean(hint.needs_advice) };
  }

  // content/ranking/hint-request.js
  var HintRequest = class {
    /** @type {Protocol.RankingHint | null} Null until the background responds. */
    value = null;
    /**
     * @param {ExpectedPage | null} page Null if no hint can be requested.
     * @param {() => void} onLoad Called when the background responds.
     */
    constructor(page, onLoad) {
      if (!page) {
        this.invalidate();
        return;
      }
      background.sendMessage({ kind: "hint", page }).then((hint) => {
        this.value ??= hint ?? WAIT_FOR_ADVICE;
        onLoad();
      });
    }
    /** Whether the daemon expects to change nothing, whatever the list. */
    get isEmpty() {
      return this.value !== null && !mayChangeList(this.value);
    }
    /** Makes every later result of the route wait for advice. */
    invalidate() {
      this.value = WAIT_FOR_ADVICE;
    }
  };

  // common/ids.js
  var createId = () => {
    const time = Math.floor(Date.now() / 1e3).toString(36);
    const digits = crypto.getRandomValues(new Uint32Array(10));
    return time.padStart(7, "0") + Array.from(digits, (digit) => (digit % 36).toString(36)).join("");
  };

  // common/enabled-sites.js
  var PAGE_PARAMETERS = ["page", "pageno", "p"];
  var getSiteId = (origin) => new URL(origin).hostname.replace(/^www\./, "");
  var getHostPattern = (origin) => `${origin.replace(/:\d+$/, "")}/*`;
  var getEndpoints = (settings, origin) => settings?.search_endpoints?.filter((endpoint) => endpoint.origin === origin) ?? [];
  var isSiteEnabled = (settings, siteId) => Boolean(settings?.search_endpoints?.some(({ origin }) => getSiteId(origin) === siteId));
  var getPathPattern = (path) => `${path.replace(/\/$/, "").replace(/\W/g, "\\$&")}/?`;
  function createSiteRules(settings, url) {
    const endpoints = getEndpoints(settings, url.origin);
    if (!endpoints.length) return void 0;
    const query = [...endpoints.filter(({ path }) => path === url.pathname), ...endpoints].map(
      ({ parameter }) => parameter
    );
    return {
      id: getSiteId(url.origin),
      name: getSiteId(url.origin),
      matches: [getHostPattern(url.origin)],
      path: endpoints.map(({ path }) => getPathPattern(path)).join("|"),
      only: {},
      query,
      search_box: endpoints.filter(({ is_posted }) => is_posted).map(({ parameter }) => `input[name=${JSON.stringify(parameter)}]`),
      get paging() {
        const parameters = new URLSearchParams(url.search);
        const parameter = PAGE_PARAMETERS.find(
          (name) => parameters.has(name) && !query.includes(name)
        );
        return parameter ? { parameter, first: 1, step: 1, current: [] } : null;
      },
      container: [],
      result: [],
      exclude: [],
      link: [],
      title: [],
      snippet: [],
      noise: [],
      related_searches: [],
      related_questions: [],
      same_host_results: true,
      redirects: [],
      ad_links: [],
      opaque_links: [],
      address_attribute: null,
      address: [],
      empty: [],
      challenge: [],
      signals: {},
      blocks: {},
      ignored: [],
      outward_links: [],
      surfaces: [],
      reorder: "offer"
    };
  }

  // common/phrases.js
  var replacements = new Map(
    Object.entries(PHRASES.replacements).flatMap(
      ([replacement, characters]) => [...characters].map((character) => [character, replacement])
    )
  );
  var replaced = new RegExp(`[${[...replacements.keys()].join("")}]|${PHRASES.ignored}`, "gu");
  var percentEncoded = new RegExp(PHRASES.percent_encoded, "gi");
  var joiners = PHRASES.joiners.map((source) => new RegExp(source, "g"));
  var uninflected = new Set(PHRASES.uninflected);
  var wordPattern;
  var decodeCharacter = (encoded) => {
    try {
      return decodeURIComponent(encoded);
    } catch {
      return encoded;
    }
  };
  var replaceCharacters = (text) => text.replace(replaced, (old) => replacements.get(old) ?? "");
  var getWordSequences = (text) => {
    const { symbol_word, unspaced, word_marks } = PHRASES;
    const character = `(?![${unspaced}])[\\p{L}\\p{N}${word_marks}]`;
    wordPattern ??= new RegExp(`${symbol_word}|(?:${character})+|[${unspaced}]`, "gu");
    const pattern = wordPattern;
    const normalized = normalizeText(text);
    const variants = /* @__PURE__ */ new Set([normalized, ...joiners.map((j) => normalized.replace(j, ""))]);
    return [...variants].map((variant) => [...variant.match(pattern) ?? []]);
  };
  var applyRules = (rules, words) => [
    ...words,
    ...rules.flatMap(([source, templates]) => {
      const pattern = new RegExp(`^(?:${source})$`, "u");
      return words.filter((word) => !uninflected.has(word) && pattern.test(word)).flatMap((word) => word.replace(pattern, templates).split(" "));
    })
  ];
  var getWordForms = (word) => {
    const forms = applyRules(PHRASES.inflections, applyRules(PHRASES.lemmas, [word]));
    return /* @__PURE__ */ new Set([word, ...forms.filter((form) => !uninflected.has(form))]);
  };
  var containsPattern = (words, pattern) => words.some((_, start) => pattern.every((forms, offset) => forms.has(words[start + offset])));
  var decodePercent = (text) => {
    let decoded = text;
    for (let count = 0; count < PHRASES.max_decode_count && decoded.includes("%"); count++) {
      decoded = decoded.replace(percentEncoded, decodeCharacter);
    }
    return decoded;
  };
  var normalizeText = (text) => {
    const decomposed = replaceCharacters(decodePercent(text)).normalize("NFKD");
    return replaceCharacters(decomposed.toLowerCase()).normalize("NFC");
  };
  var createPhraseMatcher = (phrases) => {
    const patterns = [];
    const literals = [];
    for (const phrase of phrases) {
      const sequences = getWordSequences(phrase).filter((words) => words.length);
      patterns.push(...sequences.map((words) => words.map(getWordForms)));
      const literal = normalizeText(phrase).trim();
      if (literal && !sequences.length) literals.push(literal);
    }
    return (text) => literals.some((literal) => normalizeText(text).includes(literal)) || patterns.length > 0 && getWordSequences(text).some((words) => patterns.some((p) => containsPattern(words, p)));
  };

  // common/secrets.js
  var MIN_DIGIT_COUNT = 9;
  var compileAnchored = (source) => new RegExp(`^(?:${source})$`, "i");
  var secret = new RegExp(SCRUB.secret.join("|"), "i");
  var secretPath = new RegExp(SCRUB.secret_path, "gi");
  var socialSecurityNumber = new RegExp(SCRUB.secret_query.join("|"), "i");
  var tokenRoute = compileAnchored(SCRUB.token_route);
  var tokenSegment = compileAnchored(SCRUB.token_segment);
  var publicId = new RegExp(SCRUB.public_id, "gi");
  var cardIssuer = compileAnchored(Object.values(SCRUB.card_issuers).join("|"));
  var cardCandidates = SCRUB.card_layouts.map(
    (layout) => new RegExp(`(?=${SCRUB.number_start}(${layout})(?![a-z0-9]))`, "gi")
  );
  var ibanCandidate = /(?<![a-z0-9])(?:iban)?(?=([a-z]{2}\d\d[a-z0-9 +_-]{11,70}))/g;
  var getDigits = (text) => text.replace(/\D+/g, "");
  var isCardNumber = (digits) => {
    let [luhnSum, eanSum] = [0, 0];
    for (const [index, value] of [...digits].reverse().map(Number).entries()) {
      luhnSum += index % 2 ? 2 * value - (value > 4 ? 9 : 0) : value;
      eanSum += index % 2 ? 3 * value : value;
    }
    const isEan13 = digits.length === 13 && eanSum % 10 === 0;
    return luhnSum % 10 === 0 && !isEan13 && cardIssuer.test(digits);
  };
  var startsWithIban = (candidate) => {
    const lengths = Object.entries(SCRUB.iban_lengths);
    const length = Number(lengths.find(([, codes]) => codes.includes(candidate.slice(0, 2)))?.[0]);
    let iban = "";
    for (const group of candidate.split(/[ +_-]+/)) if (iban.length < length) iban += group;
    if (iban.length !== length || getDigits(iban).length < MIN_DIGIT_COUNT) return false;
    const values = [...iban.slice(4) + iban.slice(0, 4)].map((c) => Number.parseInt(c, 36));
    return BigInt(values.join("")) % 97n === 1n;
  };
  var containsSecretNumber = (original) => {
    if (/^[ -~]*$/.test(original) && getDigits(original).length < MIN_DIGIT_COUNT) return false;
    const text = normalizeText(original).replace(publicId, "/");
    const findCandidates = (pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
    return socialSecurityNumber.test(text) || findCandidates(ibanCandidate).some(startsWithIban) || cardCandidates.flatMap(findCandidates).map(getDigits).some(isCardNumber);
  };
  var removeTokens = (path) => {
    let afterRoute = false;
    return path.split("/").map((segment) => {
      const isRoute = tokenRoute.test(segment);
      afterRoute ||= isRoute;
      return afterRoute && !isRoute && tokenSegment.test(segment) ? "" : segment;
    });
  };
  var scrubPath = (path) => {
    let parent = "";
    const segments = removeTokens(path.replace(secretPath, "")).map((segment) => {
      const isSecret = containsSecretNumber(segment) && containsSecretNumber(`${parent}/${segment}`);
      parent = isSecret ? "" : segment;
      return parent;
    });
    return segments.join("/");
  };
  var looksSecret = (text) => secret.test(text) || containsSecretNumber(text) || decodePercent(text).split(/[\s?#&]/).some((part) => part.includes("/") && removeTokens(part).join("/") !== part);

  // common/scrub.js
  var MAX_URL_LENGTH = 4e3;
  var droppedName = compileAnchored(`${SCRUB.secret_parameter}|${SCRUB.tracking_parameter}`);
  var ambiguousName = compileAnchored(SCRUB.ambiguous_parameter);
  var isDroppedParameter = (pair) => [...new URLSearchParams(pair)].some(
    ([name, value]) => value && droppedName.test(name) || value.length > SCRUB.max_page_name_length && ambiguousName.test(name) || looksSecret(value ? `${name}=${value}` : name)
  );
  var cache = { key: "", matches: createPhraseMatcher([]) };
  var getWordMatcher = (words) => {
    const key = words.join("\n");
    if (key !== cache.key) cache = { key, matches: createPhraseMatcher(words) };
    return cache.matches;
  };
  var getDottedHost = (url) => `.${URL.parse(url)?.hostname.replace(/\.$/, "") ?? ""}`;
  var getSiteHosts = (site) => Object.hasOwn(SCRUB.site_hosts, site) ? SCRUB.site_hosts[site] : [];
  var isExcludedUrl = (entries, url) => {
    const host = getDottedHost(url);
    return host !== "." && [...entries, ...entries.flatMap(getSiteHosts)].some(
      (entry) => host.endsWith(getDottedHost(`http://${entry}`))
    );
  };
  var isDisabledSite = (settings, site) => !getSiteHosts(site).length && !SITES.some(({ id }) => id === site) && !isSiteEnabled(settings, site);
  var scrubUrl = (rawUrl) => {
    const url = URL.parse(rawUrl);
    if (url?.protocol !== "https:" && url?.protocol !== "http:") return null;
    const path = url.origin + scrubPath(url.pathname.slice(0, MAX_URL_LENGTH));
    if (url.href.length > MAX_URL_LENGTH) return path.slice(0, MAX_URL_LENGTH);
    const pairs = url.search.slice(1).split("&");
    const query = pairs.filter((pair) => pair && !isDroppedParameter(pair)).join("&");
    const fragment = url.hash.replace(/#?:~:.*/, "");
    return path + (query && `?${query}`) + (fragment.split(/[#?&]/).some(isDroppedParameter) ? "" : fragment);
  };
  var mayRecord = (settings, { site, query, url, title, snippet }) => {
    if (!settings?.consented || (settings.paused_until ?? 0) > Date.now() / 1e3) return false;
    const entries = settings.excluded_hosts ?? [];
    if (site && (settings.paused_sites?.includes(site) || entries.includes(site))) return false;
    if (site && isDisabledSite(settings, site)) return false;
    const urls = url ? [url] : getSiteHosts(site ?? "").map((host) => `https://${host}`);
    if (entries.length && urls.some((candidate) => isExcludedUrl(entries, candidate))) return false;
    if (query && looksSecret(query)) return false;
    const matches = getWordMatcher(settings.excluded_words ?? []);
    return ![query, title, snippet].some((text) => text && matches(text));
  };

  // content/view/result-list.js
  var getResultKey = ({ url, title }) => `${url} ${title}`;
  var ResultList = class {
    /** @type {Map<number, Protocol.Result>} Every result read so far, by rank. */
    results = /* @__PURE__ */ new Map();
    /** @type {Map<number, ResultEntry>} The results now in the document, by rank. */
    entries = /* @__PURE__ */ new Map();
    /** @param {Protocol.Result[]} [knownResults] */
    constructor(knownResults = []) {
      for (const result of knownResults) this.results.set(result.rank, result);
    }
    /**
     * Returns the existing rank of each of `extracted`, or undefined for a new result.
     * @param {ExtractedResult[]} extracted
     */
    findRanks(extracted) {
      const byLink = new Map([...this.entries.values()].map((entry) => [entry.link, entry.result]));
      const byKey = Map.groupBy(this.results.values(), getResultKey);
      const ranksByLink = extracted.map(({ link, result }) => {
        const known = byLink.get(link);
        return known?.title === result.title ? known?.rank : void 0;
      });
      const usedRanks = new Set(ranksByLink);
      return extracted.map(({ result }, index) => {
        const duplicates = byKey.get(getResultKey(result));
        const rank = ranksByLink[index] ?? duplicates?.find(({ rank: rank2 }) => !usedRanks.has(rank2))?.rank;
        usedRanks.add(rank);
        return rank;
      });
    }
    /**
     * Whether `extracted` is this list, extended or rendered again: at least half must match.
     * @param {ExtractedResult[]} extracted
     */
    isSameList(extracted) {
      const knownCount = this.findRanks(extracted).filter(Boolean).length;
      return knownCount * 2 >= Math.min(extracted.length, this.results.size);
    }
    /**
     * Replaces the entries. Returns the results that are new, or whose full URL is newly known.
     * @param {ExtractedResult[]} extracted
     */
    updateEntries(extracted) {
      const ranks = this.findRanks(extracted);
      let maxRank = Math.max(0, ...this.results.keys());
      const newResults = [];
      this.entries = new Map(
        extracted.map((item, index) => {
          const rank = ranks[index] ?? ++maxRank;
          let result = this.results.get(rank);
          if (!result || result.host_only && !item.result.host_only) {
            result = { ...item.result, rank };
            this.results.set(rank, result);
            newResults.push(result);
          }
          return [rank, { ...item, result }];
        })
      );
      return newResults;
    }
    /** Returns the cards of `ranks` that are in the document. @param {number[]} ranks */
    getCards(ranks) {
      return ranks.flatMap((rank) => this.entries.get(rank)?.card ?? []).filter((card) => card.isConnected);
    }
    /** Returns the innermost entry whose card contains the target of `event`. @param {Event} event */
    findEntry(event) {
      const path = event.composedPath();
      return [...this.entries.values()].findLast(({ card }) => path.includes(card));
    }
  };

  // content/view/snapshot.js
  function loadSnapshot(key) {
    return background.sendMessage({ kind: "recall", key });
  }
  function saveSnapshot(view) {
    if (view.status !== "results" || !view.isRecordable) return;
    const results = [...view.list.results.values()].filter((result) => view.mayRecordResult(result)).map(({ snippet, ...result }) => result);
    const value = { id: view.id, results, plan: view.rankingState, totals: view.exposure.totals };
    background.sendMessage({ kind: "remember", key: view.options.snapshotKey, value });
  }
  function restoreSnapshot(view, snapshot, results) {
    const savedList = new ResultList(snapshot.results);
    if (!results.length || !savedList.isSameList(results)) return false;
    view.id = snapshot.id;
    view.status = "results";
    view.rankingState = snapshot.plan;
    view.list.results = savedList.results;
    view.exposure.totals = snapshot.totals;
    return true;
  }

  // content/frames/theme.js
  function readPageTheme() {
    const styles = [document.body ?? document.documentElement, document.documentElement].map(
      (element) => getComputedStyle(element)
    );
    const [{ color, fontFamily, direction }] = styles;
    const opaqueBackground = styles.map((style) => style.backgroundColor).find((value) => value.startsWith("rgb("));
    const isDark = (cssColor) => {
      const [red = 0, green = 0, blue = 0] = cssColor.match(/[\d.]+/g)?.map(Number) ?? [];
      return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
    };
    const dark = opaqueBackground ? isDark(opaqueBackground) : !isDark(color);
    return {
      dark,
      background: opaqueBackground ?? (dark ? "#1f1f1f" : "#fff"),
      accent: dark ? "#f08ab6" : "#a52a60",
      // Extension frames cannot load the site's web fonts, so they need a generic fallback.
      font: /sans|arial/i.test(fontFamily) ? fontFamily : "system-ui, sans-serif",
      rtl: direction === "rtl"
    };
  }

  // content/ranking/card-order.js
  function sortInDocumentOrder(cards) {
    return cards.toSorted(
      (a, b) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1
    );
  }
  function moveCards(cards) {
    const moves = sortInDocumentOrder(cards).flatMap((slot, index) => {
      if (slot === cards[index]) return [];
      const marker = document.createComment("");
      slot.before(marker);
      return [{ card: cards[index], marker }];
    });
    for (const { card, marker } of moves) {
      const parent = (
        /** @type {HTMLElement} */
        marker.parentElement
      );
      (parent.moveBefore ?? parent.insertBefore).call(parent, card, marker);
      marker.remove();
    }
  }
  function buildOrderStyles(cards) {
    const styles = /* @__PURE__ */ new Map();
    const slots = sortInDocumentOrder(cards);
    const moved = slots.filter((slot, index) => slot !== cards[index]);
    let list = moved[0]?.parentElement;
    while (list && !moved.every((card) => list?.contains(card))) list = list.parentElement;
    if (!list) return styles;
    const { display, flexDirection } = getComputedStyle(list);
    const isGrid = display.endsWith("grid");
    const isFlex = display.endsWith("flex");
    styles.set(list, {
      ...isGrid || isFlex ? {} : { display: "flex", "flex-direction": "column" },
      "reading-flow": isGrid ? "grid-order" : "flex-visual"
    });
    const isColumn = !isGrid && (!isFlex || flexDirection === "column");
    const flattenBoxes = (parent) => [.../** @type {Iterable<HTMLElement>} */
    parent.children].flatMap((child) => {
      if (!moved.some((card) => card !== child && child.contains(card))) return [child];
      styles.set(child, { display: "contents" });
      return flattenBoxes(child);
    });
    const boxes = flattenBoxes(list);
    boxes.forEach((box, index) => {
      const order = String(index - boxes.length);
      styles.set(
        cards[slots.indexOf(box)] ?? box,
        isColumn ? { order, "flex-shrink": "0" } : { order }
      );
    });
    return styles;
  }

  // content/ranking/ranking-state.js
  function createRankingState() {
    return {
      intent: null,
      siteIntent: "unsure",
      corrected: false,
      blind: false,
      undone: false,
      revealed: false,
      revision: 0,
      advised: { order: [], hidden: [] },
      drawn: { order: [], hidden: [] },
      reasons: {},
      opened: [],
      offers: []
    };
  }
  function appendRanks({ advised, drawn }, ranks) {
    const newRanks = ranks.filter((rank) => !drawn.order.includes(rank));
    advised.order = [...advised.order, ...newRanks];
    drawn.order = [...drawn.order, ...newRanks];
  }
  function mergeLayouts(layout, partial) {
    const knownRanks = new Set(layout.order);
    const ranks = new Set(partial.order.filter((rank) => knownRanks.has(rank)));
    const queue = [...ranks];
    return {
      order: layout.order.map((rank) => ranks.has(rank) && queue.shift() || rank),
      hidden: layout.order.filter(
        (rank) => (ranks.has(rank) ? partial : layout).hidden.includes(rank)
      )
    };
  }
  function getOriginalLayout({ order }) {
    return { order: order.toSorted((a, b) => a - b), hidden: [] };
  }
  function findChangedRanks(a, b) {
    return a.order.filter(
      (rank, index) => rank !== b.order[index] || a.hidden.includes(rank) !== b.hidden.includes(rank)
    );
  }
  function mergeAdvice(state, advice) {
    const { order, hidden = [], opened = [], moves = [], offers = [] } = advice;
    const coversAllRanks = state.advised.order.every((rank) => order.includes(rank));
    state.intent = advice.intent;
    state.siteIntent = advice.intent;
    state.blind = advice.blind || state.blind && !advice.asked;
    state.advised = mergeLayouts(state.advised, { order, hidden });
    state.opened = [...state.opened.filter((rank) => !order.includes(rank)), ...opened];
    for (const rank of order) delete state.reasons[rank];
    for (const { rank, reason } of moves) state.reasons[rank] = reason;
    Object.assign(state.reasons, advice.hidden_reasons);
    if (advice.asked) state.revision += 1;
    const newOffers = offers.filter(({ url }) => !state.offers.some((known) => known.url === url));
    state.offers = coversAllRanks ? offers : [...state.offers, ...newOffers];
  }

  // content/ranking/style-overrides.js
  var StyleOverrides = class {
    /** @type {StyleMap} */
    #styles = /* @__PURE__ */ new Map();
    /** @type {(() => void)[]} */
    #undoCallbacks = [];
    #observer = new MutationObserver(() => this.setStyles(this.#styles));
    /** Replaces all previous overrides with `styles`. @param {StyleMap} styles */
    setStyles(styles) {
      this.#observer.disconnect();
      for (const undo of this.#undoCallbacks.splice(0)) undo();
      this.#styles = styles;
      for (const [element, properties] of styles) {
        const { style } = element;
        for (const [name, value] of Object.entries(properties)) {
          const [originalValue, priority] = [
            style.getPropertyValue(name),
            style.getPropertyPriority(name)
          ];
          style.setProperty(name, value, "important");
          const appliedValue = style.getPropertyValue(name);
          this.#undoCallbacks.push(() => {
            if (style.getPropertyValue(name) === appliedValue)
              style.setProperty(name, originalValue, priority);
          });
        }
        this.#observer.observe(element, { attributeFilter: ["style"] });
      }
    }
  };

  // content/ranking/list-renderer.js
  var ListRenderer = class {
    #styleOverrides = new StyleOverrides();
    #list;
    #options;
    /** @param {ResultList} list @param {Pick<ViewOptions, "reorder">} options */
    constructor(list, options) {
      this.#list = list;
      this.#options = options;
    }
    get #reorder() {
      return this.#options.reorder;
    }
    /** @param {Layout} layout @param {number[]} markedRanks @param {boolean} isRevealed */
    renderLayout({ order, hidden }, markedRanks, isRevealed) {
      const cards = this.#list.getCards(order);
      this.#styleOverrides.setStyles(/* @__PURE__ */ new Map());
      if (this.#reorder === "move") moveCards(cards);
      const styles = this.#reorder === "css" ? buildOrderStyles(cards) : /* @__PURE__ */ new Map();
      const addStyle = (elements, style) => {
        for (const element of elements) styles.set(element, { ...styles.get(element), ...style });
      };
      addStyle(
        this.#findHiddenElements(hidden),
        isRevealed ? { opacity: "0.5" } : { display: "none" }
      );
      if (markedRanks.length) {
        const { background: background2, accent, rtl } = readPageTheme();
        const side = rtl ? "" : "-";
        addStyle(this.#list.getCards(markedRanks), {
          "box-shadow": `${side}8px 0 ${background2}, ${side}11px 0 ${accent}`
        });
      }
      this.#styleOverrides.setStyles(styles);
    }
    /**
     * Returns the cell of each of `ranks`, or its shelf if that has no other cards.
     * @param {number[]} ranks
     */
    #findHiddenElements(ranks) {
      if (!ranks.length) return [];
      const hiddenRanks = new Set(ranks);
      const entries = [...this.#list.entries.values()];
      const { hidden = [], visible = [] } = Object.groupBy(
        entries,
        ({ result }) => hiddenRanks.has(result.rank) ? "hidden" : "visible"
      );
      const visibleShelves = new Set(visible.map(({ shelf }) => shelf));
      return hidden.map(
        ({ card, cell = card, shelf }) => shelf && !visibleShelves.has(shelf) ? shelf : cell
      );
    }
    /**
     * Restores the site's order before the site reuses or replaces the list.
     * @param {Layout} layout
     */
    restoreOriginal(layout) {
      this.#styleOverrides.setStyles(/* @__PURE__ */ new Map());
      const cards = this.#list.getCards(getOriginalLayout(layout).order);
      if (this.#reorder === "move" && cards.length === layout.order.length) moveCards(cards);
    }
  };

  // content/ranking/visibility-mask.js
  var MASK_DURATION_MS = 90;
  var VisibilityMask = class {
    /** @type {Map<Element, Animation>} */
    #animations = /* @__PURE__ */ new Map();
    /** @type {number | null} When the results would have been painted without the mask. */
    #startTime = null;
    #isReleased = false;
    /** @param {() => void} [onExpiry] Called if the mask ends before it is released. */
    constructor(onExpiry) {
      const checkExpiry = () => {
        this.#startClock();
        const animations = [...this.#animations.values()];
        if (animations.some(({ playState }) => playState === "finished")) {
          this.release();
          if (onExpiry) setTimeout(onExpiry);
        }
        if (!this.#isReleased) requestAnimationFrame(checkExpiry);
      };
      const layoutObserver = new ResizeObserver(() => {
        layoutObserver.disconnect();
        if (this.#isReleased) return;
        setTimeout(() => this.#startClock());
        requestAnimationFrame(checkExpiry);
      });
      layoutObserver.observe(document.documentElement);
    }
    #startClock() {
      if (this.#isReleased || this.#startTime !== null) return;
      this.#startTime = performance.now();
      for (const animation of this.#animations.values()) animation.startTime = this.#startTime;
    }
    /** All elements of a mask expire together, whenever they were added. @param {Element} element */
    hideElement(element) {
      if (this.#isReleased || this.isHiding(element)) return;
      const hiddenFrame = { visibility: "hidden", opacity: 0 };
      const animation = element.animate([hiddenFrame, hiddenFrame], {
        duration: MASK_DURATION_MS,
        fill: "backwards"
      });
      if (this.#startTime !== null) animation.startTime = this.#startTime;
      this.#animations.set(element, animation);
    }
    /** Whether `element` has not been painted yet. @param {Element} element */
    isHiding(element) {
      return [...this.#animations.keys()].some((hidden) => hidden.contains(element));
    }
    release() {
      this.#isReleased = true;
      for (const animation of this.#animations.values()) animation.cancel();
      this.#animations.clear();
    }
  };

  // content/ranking/mask-registry.js
  var MaskRegistry = class {
    /** @type {VisibilityMask | null} Covers the cards added since the list was last read. */
    #pendingMask = null;
    /** @type {Map<string, VisibilityMask | null>} */
    #masksByResult = /* @__PURE__ */ new Map();
    /**
     * @param {ExtractedResult[]} results
     * @param {boolean} mayReorder If false, no new mask is created for `results`, now or later.
     * @param {VisibilityMask | null} listMask Covers, or covered until it expired, all `results`.
     */
    maskResults(results, mayReorder, listMask) {
      this.#pendingMask ??= listMask;
      if (!mayReorder) listMask?.release();
      for (const { card, result } of results) {
        const key = getResultKey(result);
        if (!this.#masksByResult.has(key)) {
          if (mayReorder) this.#pendingMask ??= new VisibilityMask();
          this.#masksByResult.set(key, this.#pendingMask);
        }
        this.#masksByResult.get(key)?.hideElement(card);
      }
    }
    /** Returns the pending mask, which the caller must release. Later cards get a new one. */
    takePendingMask() {
      const mask = this.#pendingMask;
      this.#pendingMask = null;
      return mask;
    }
  };

  // content/ranking/ranking-controller.js
  var RankingController = class {
    #masks = new MaskRegistry();
    #renderer;
    #view;
    #hint;
    /** @param {PageView} view @param {HintRequest} hint */
    constructor(view, hint) {
      this.#view = view;
      this.#hint = hint;
      this.#renderer = new ListRenderer(view.list, view.options);
    }
    /** Whether the document shows a layout other than the site's. */
    get hasChangedList() {
      const { rankingState, disposeSignal } = this.#view;
      const { drawn } = rankingState;
      return !disposeSignal.aborted && findChangedRanks(drawn, getOriginalLayout(drawn)).length > 0;
    }
    /**
     * Whether `records` only move the list's cards, as rendering does.
     * @param {MutationRecord[]} records
     */
    areOwnMutations(records) {
      const { list, options } = this.#view;
      if (options.reorder !== "move") return false;
      const cards = new Set(list.getCards([...list.entries.keys()]));
      const isOwnNode = (node) => node.nodeType === Node.COMMENT_NODE || cards.has(node);
      return records.every(
        ({ type, addedNodes, removedNodes }) => type === "childList" && [...addedNodes, ...removedNodes].every(isOwnNode)
      );
    }
    /**
     * Masks those of `results` that are not yet in the view's list.
     * @param {ExtractedResult[]} results
     * @param {VisibilityMask | null} listMask Already covers `results`.
     */
    maskNewResults(results, listMask) {
      const { list } = this.#view;
      const ranks = list.findRanks(results);
      const unread = results.filter((_, index) => !list.entries.has(ranks[index] ?? 0));
      this.#masks.maskResults(unread, this.#mayReorder(), listMask);
    }
    /**
     * Draws the hint's layout if `newResults` are the whole list and `mask` hides them. Returns
     * whether they must stay masked until advice arrives.
     * @param {Protocol.Result[]} newResults
     * @param {VisibilityMask} mask
     */
    applyHint(newResults, mask) {
      const { rankingState: state, list, status } = this.#view;
      if (!this.#hint.value) return true;
      const { layout, needsAdvice } = evaluateHint(this.#hint.value, newResults);
      if (!findChangedRanks(layout, getOriginalLayout(layout)).length) return needsAdvice;
      if (status || !list.getCards(layout.order).every((card) => mask.isHiding(card))) return true;
      state.drawn = mergeLayouts(state.drawn, layout);
      return needsAdvice;
    }
    /** Records a layout that a hint drew, for which no advice arrived. */
    handleMissingAdvice() {
      if (!this.#view.rankingState.intent && this.hasChangedList)
        this.#commitLayout("applied", false);
      else this.#view.notifyFeatures((feature) => feature.onStateChange?.());
    }
    /** Returns the mask of the cards added since the last read. The caller must release it. */
    takePendingMask() {
      return this.#masks.takePendingMask();
    }
    /**
     * @param {Protocol.Advice} advice
     * @param {VisibilityMask | null} [mask] Covers the cards that the user has not seen.
     */
    applyAdvice(advice, mask) {
      const { rankingState: state, list, exposure, options } = this.#view;
      mergeAdvice(state, advice);
      if (advice.asked) state.undone = false;
      const isUnexpected = this.#hint.isEmpty && findChangedRanks(state.advised, state.drawn).length;
      if (advice.asked || isUnexpected) this.#hint.invalidate();
      const isUnseen = (rank) => list.getCards([rank]).every((card) => mask?.isHiding(card) || !exposure.hasReached(card));
      const isMasked = (rank) => list.getCards([rank]).some((card) => mask?.isHiding(card));
      if (options.reorder !== "offer" && !state.undone) {
        if (advice.asked || findChangedRanks(state.advised, state.drawn).every(isUnseen)) {
          state.drawn = { ...state.advised };
        } else {
          const order = advice.order.filter(isMasked);
          state.drawn = mergeLayouts(state.drawn, { order, hidden: state.advised.hidden });
          const unseenRanks = state.advised.hidden.filter(isUnseen);
          state.drawn.hidden = [.../* @__PURE__ */ new Set([...state.drawn.hidden, ...unseenRanks])];
        }
      }
      const mayShift = advice.asked || state.drawn.order.slice(0, 1).every(isUnseen);
      const isDeferred = findChangedRanks(state.advised, state.drawn).length > 0;
      this.#commitLayout(isDeferred ? "offered" : "applied", mayShift);
    }
    /** Applies the user's choice of the advised or the original order. @param {boolean} useAdvised */
    selectOrder(useAdvised) {
      const state = this.#view.rankingState;
      state.undone = !useAdvised;
      state.drawn = useAdvised ? { ...state.advised } : getOriginalLayout(state.drawn);
      this.#commitLayout(useAdvised ? "applied" : "undone", true);
    }
    /** Displays the hidden results, dimmed, or hides them again. @param {boolean} revealed */
    setRevealed(revealed) {
      this.#view.rankingState.revealed = revealed;
      this.renderList(false);
      saveSnapshot(this.#view);
    }
    /** @param {Protocol.DaemonMessage} message */
    handleDaemonMessage(message) {
      const view = this.#view;
      const state = view.rankingState;
      if (message.type === "forgotten") {
        Object.assign(state, { reasons: {}, offers: [], opened: [] });
        this.renderList(false);
      } else if (message.type === "advice" && message.page === view.id) {
        this.applyAdvice(message);
      } else if (message.type === "verdict" && message.page === view.id) {
        state.corrected = message.corrected ?? false;
        state.intent &&= message.intent;
        view.notifyFeatures((feature) => feature.onStateChange?.());
      }
    }
    /** @param {boolean} mayShift Whether features may shift the list to make room. */
    renderList(mayShift) {
      const view = this.#view;
      const { drawn, blind, opened, revealed } = view.rankingState;
      this.#renderer.renderLayout(drawn, blind ? [] : opened, revealed);
      view.notifyFeatures((feature) => feature.onRender?.(mayShift));
      view.notifyFeatures((feature) => feature.onStateChange?.());
    }
    restoreList() {
      this.#renderer.restoreOriginal(this.#view.rankingState.drawn);
    }
    /** Whether advice or a snapshot may arrive. True while the status is unknown. */
    #mayReorder() {
      const { status } = background;
      const view = this.#view;
      if (view.options.reorder === "offer" || this.#hint.isEmpty) return false;
      return !status || view.isRecordable && (status.connected || view.isHistoryTraversal);
    }
    /** @param {Protocol.ListShown["outcome"]} outcome @param {boolean} mayShift */
    #commitLayout(outcome, mayShift) {
      const view = this.#view;
      this.renderList(mayShift);
      view.recordEvent({ type: "shown", outcome, order: view.rankingState.drawn.order });
      saveSnapshot(view);
    }
  };

  // content/view/exposure-tracker.js
  var TICK_MS = 1e3;
  var IDLE_TIMEOUT_MS = 12e4;
  var tabAttended = true;
  background.addListener((message) => {
    if (message.kind !== "attention" || message.attended === tabAttended) return;
    tabAttended = message.attended;
    for (const tracker of ExposureTracker.instances) tracker.handleAttentionChange();
  });
  var ExposureTracker = class _ExposureTracker {
    /** @type {Set<ExposureTracker>} */
    static instances = /* @__PURE__ */ new Set();
    /** @type {ExposureTotals} */
    totals = { scroll_depth: 0, attended: 0, cards_passed: 0, seen: {} };
    /** Sampled whenever time is counted. Set by the feature that reads AI answers. */
    isAnswerOnScreen = () => false;
    /** @type {Map<Element, number>} */
    #ranks = /* @__PURE__ */ new Map();
    /** @type {Set<Element>} */
    #visibleCards = /* @__PURE__ */ new Set();
    /** @type {Set<number | undefined>} */
    #passedRanks = /* @__PURE__ */ new Set();
    #maxViewportBottom = 0;
    #isCounting = false;
    #lastCountTime = performance.now();
    #lastInputTime = performance.now();
    #hadFocus = document.hasFocus();
    #nextReportSeconds = 2;
    #lastReportJson = "";
    #reportTotals;
    #isRecordable;
    #observer = new IntersectionObserver((changes) => this.#handleIntersections(changes), {
      threshold: [0, 0.25, 0.5]
    });
    /**
     * @param {(totals: ExposureTotals) => void} reportTotals
     * @param {() => boolean} isRecordable Nothing is added to the totals during a pause.
     * @param {AbortSignal} signal
     */
    constructor(reportTotals, isRecordable, signal) {
      this.#reportTotals = reportTotals;
      this.#isRecordable = isRecordable;
      const options = { signal, passive: true, capture: true };
      for (const type of ["visibilitychange", "pageshow"]) {
        addEventListener(type, () => this.handleAttentionChange(), options);
      }
      for (const type of ["scroll", "pointermove", "pointerdown", "keydown"]) {
        addEventListener(type, () => this.#handleInput(type === "scroll"), options);
      }
      for (const type of ["focus", "blur"]) {
        addEventListener(type, () => this.#checkFocus(), { signal });
      }
      addEventListener("pagehide", () => this.flushTotals(), options);
      const timer = setInterval(() => this.#handleTick(), TICK_MS);
      _ExposureTracker.instances.add(this);
      signal.addEventListener("abort", () => {
        clearInterval(timer);
        this.#observer.disconnect();
        _ExposureTracker.instances.delete(this);
      });
      this.#isCounting = tabAttended && !document.hidden;
    }
    /** @param {ResultEntry[]} entries */
    observeEntries(entries) {
      const ranks = new Map(entries.map(({ card, result }) => [card, result.rank]));
      for (const card of this.#ranks.keys()) {
        if (ranks.has(
          /** @type {HTMLElement} */
          card
        )) continue;
        this.#observer.unobserve(card);
        this.#visibleCards.delete(card);
      }
      this.#ranks = ranks;
      for (const card of ranks.keys()) this.#observer.observe(card);
    }
    /** Whether the viewport has ever extended down to `card`. @param {Element} card */
    hasReached(card) {
      this.#measureScroll();
      return this.#maxViewportBottom > 0 && card.getBoundingClientRect().top + scrollY < this.#maxViewportBottom;
    }
    handleAttentionChange() {
      if (this.#isCounting) this.flushTotals();
      this.#lastCountTime = this.#lastInputTime = performance.now();
      this.#isCounting = tabAttended && !document.hidden;
    }
    flushTotals() {
      this.#accumulateTime();
      this.#measureScroll();
      this.#nextReportSeconds = this.totals.attended + Math.min(30, 2 + this.totals.attended / 2);
      const json = JSON.stringify(
        this.totals,
        (_, value) => typeof value === "number" ? Number(value.toFixed(2)) : value
      );
      if (json !== this.#lastReportJson && this.totals.attended) this.#reportTotals(JSON.parse(json));
      this.#lastReportJson = json;
    }
    /** @param {boolean} scrolled */
    #handleInput(scrolled) {
      this.#lastInputTime = performance.now();
      if (!scrolled) return;
      this.#measureScroll();
      this.#nextReportSeconds = Math.min(this.#nextReportSeconds, this.totals.attended + 1);
    }
    /**
     * Chromium often omits `windows.onFocusChanged` on a switch of application, so the page prompts
     * the background. With focus in the address bar the page sees no change either, and polls until
     * `IDLE_TIMEOUT_MS` after the last input.
     */
    #checkFocus() {
      const hasFocus = document.hasFocus();
      const shouldPoll = !hasFocus && performance.now() - this.#lastInputTime < IDLE_TIMEOUT_MS;
      if (!document.hidden && (hasFocus !== this.#hadFocus || shouldPoll) && this.#isRecordable()) {
        background.sendMessage({ kind: "check-attention" });
      }
      this.#hadFocus = hasFocus;
    }
    #handleTick() {
      this.#accumulateTime();
      this.#checkFocus();
      if (this.totals.attended >= this.#nextReportSeconds) this.flushTotals();
    }
    #accumulateTime() {
      const now = performance.now();
      const seconds = Math.min(now - this.#lastCountTime, 2 * TICK_MS) / 1e3;
      this.#lastCountTime = now;
      if (!this.#isCounting || now - this.#lastInputTime > IDLE_TIMEOUT_MS || !this.#isRecordable())
        return;
      this.totals.attended += seconds;
      if (this.isAnswerOnScreen())
        this.totals.ai_answer_seconds = (this.totals.ai_answer_seconds ?? 0) + seconds;
      for (const card of this.#visibleCards) {
        const rank = this.#ranks.get(card);
        if (rank) this.totals.seen[rank] = (this.totals.seen[rank] ?? 0) + seconds;
      }
    }
    #measureScroll() {
      if (document.hidden && !this.#isCounting) return;
      this.#maxViewportBottom = Math.max(this.#maxViewportBottom, scrollY + innerHeight);
      if (!this.#isRecordable()) return;
      const range = (document.scrollingElement?.scrollHeight ?? 0) - innerHeight;
      const depth = range > 0 ? Math.min(1, scrollY / range) : 0;
      this.totals.scroll_depth = Math.max(this.totals.scroll_depth, depth);
    }
    /** @param {IntersectionObserverEntry[]} changes */
    #handleIntersections(changes) {
      this.#accumulateTime();
      this.#measureScroll();
      for (const { target, intersectionRatio, intersectionRect, boundingClientRect } of changes) {
        if (intersectionRatio >= 0.5 || intersectionRect.height >= innerHeight / 2) {
          this.#visibleCards.add(target);
        } else {
          this.#visibleCards.delete(target);
        }
        if (boundingClientRect.top < 0 && !this.#visibleCards.has(target) && this.#isRecordable()) {
          this.#passedRanks.add(this.#ranks.get(target));
        }
      }
      this.totals.cards_passed = Math.max(this.totals.cards_passed, this.#passedRanks.size);
    }
  };

  // content/view/page-view.js
  var PageView = class {
    id = createId();
    /** @type {PageStatus | null} Null until the list is first read. */
    status = null;
    list = new ResultList();
    rankingState = createRankingState();
    /** A feature renders the offers in the page, so the control omits them. */
    offersInPage = false;
    #endController = new AbortController();
    #disposeController = new AbortController();
    /** Aborts on navigation. The list stays visible and clickable while the next one loads. */
    endSignal = this.#endController.signal;
    /** Aborts when the next list replaces this one. */
    disposeSignal = this.#disposeController.signal;
    /** @type {{results: ExtractedResult[], getSignals?: () => Signal[]}} May not be read yet. */
    #latestScan = { results: [] };
    /** A view opened during a pause, or before consent, stays unrecorded afterwards. */
    #openedWhileBlocked = false;
    /** @type {(() => void) | null} Records a list that was read before its first paint. */
    #deferredRecording = null;
    #pendingSnapshot;
    #features;
    /**
     * @param {ViewOptions} options
     * @param {boolean} isHistoryTraversal The user arrived by Back or Forward.
     * @param {HintRequest} hint
     */
    constructor(options, isHistoryTraversal, hint) {
      this.options = options;
      this.isHistoryTraversal = isHistoryTraversal;
      const snapshot = isHistoryTraversal ? loadSnapshot(options.snapshotKey) : null;
      this.#pendingSnapshot = statusLoaded.then(() => {
        this.#applySettings();
        return snapshot;
      });
      const reportExposure = (totals) => {
        this.recordEvent({ type: "viewed", ...totals });
        saveSnapshot(this);
      };
      this.exposure = new ExposureTracker(reportExposure, () => this.isRecordable, this.endSignal);
      this.ranking = new RankingController(this, hint);
      for (const type of [...OPENING_EVENT_TYPES, "pagehide"]) {
        addEventListener(type, () => this.#flushRecording(), {
          capture: true,
          signal: this.endSignal
        });
      }
      this.#features = options.features.map((createFeature) => createFeature(this));
      background.addListener((message) => this.#handleMessage(message), this.endSignal);
    }
    /** Whether the user's current settings allow recording this view. */
    get isRecordable() {
      return !this.#openedWhileBlocked && mayRecord(background.status?.settings, this.options.page);
    }
    /** Until the settings arrive, only a click sends events, and the background filters them. */
    get maySend() {
      return background.status ? this.isRecordable : !looksSecret(this.options.page.query ?? "");
    }
    /** @param {{url: string, title?: string, snippet?: string}} result */
    mayRecordResult(result) {
      return !background.status || mayRecord(background.status.settings, result);
    }
    /**
     * Calls `callHook` with each feature, in order.
     * @param {(feature: ViewFeature) => void} callHook
     */
    notifyFeatures(callHook) {
      for (const feature of this.#features) callHook(feature);
    }
    /**
     * Masks the new cards of a list that will be read. Must be called before they are painted.
     * @param {ExtractedResult[]} results
     * @param {() => Signal[]} [getSignals]
     * @param {VisibilityMask | null} [listMask] Already covers `results`.
     */
    prepareList(results, getSignals, listMask = null) {
      this.#latestScan = { results, getSignals };
      this.ranking.maskNewResults(results, listMask);
    }
    /**
     * Records the new entries of `results`, the complete current list, and requests advice on them.
     * @param {ExtractedResult[]} results
     * @param {PageStatus} status
     * @param {() => Signal[]} [getSignals]
     */
    async readList(results, status, getSignals) {
      if (results.length > this.#latestScan.results.length)
        this.#latestScan = { results, getSignals };
      const mask = this.ranking.takePendingMask();
      try {
        const snapshot = await this.#pendingSnapshot;
        if (this.endSignal.aborted || !this.isRecordable) return;
        this.#flushRecording();
        const restored = snapshot !== null && !this.status && restoreSnapshot(this, snapshot, results);
        const newResults = this.#updateList(results);
        const isDecided = mask && newResults.length && !this.ranking.applyHint(newResults, mask);
        this.ranking.renderList(restored);
        if (restored) this.notifyFeatures((feature) => feature.onListRecorded?.());
        if (isDecided) {
          mask.release();
          await this.#deferRecording(() => this.#recordList(newResults, status, getSignals));
        } else if (newResults.length || status !== this.status) {
          if (!background.status?.connected) mask?.release();
          await this.#recordList(newResults, status, getSignals, mask);
        }
      } finally {
        mask?.release();
      }
      if (!this.endSignal.aborted) this.notifyFeatures((feature) => feature.onRead?.());
    }
    /**
     * Reads the list synchronously if `event` is in an unread card, since the document may unload
     * before `readList` runs. Returns that card's entry.
     * @param {Event} event
     */
    readClickedList(event) {
      const { results, getSignals } = this.#latestScan;
      const path = event.composedPath();
      const isClicked = ({ card }) => path.includes(card);
      if (this.endSignal.aborted || !this.maySend || !results.some(isClicked)) return void 0;
      const readable = results.filter((item) => isParsed(item.card) || isClicked(item));
      this.#recordList(this.#updateList(readable), "results", getSignals);
      return this.list.findEntry(event);
    }
    /** @param {EventPayload} event */
    recordEvent(event) {
      if (this.status) this.#sendEvents("record", [event]);
    }
    /**
     * Records `events` and applies the resulting advice.
     * @param {EventPayload[]} events
     * @param {VisibilityMask | null} [mask] Covers the cards that the user has not seen.
     */
    async requestAdvice(events, mask) {
      const advice = await this.#sendEvents("advise", events);
      if (this.endSignal.aborted) return;
      if (advice) this.ranking.applyAdvice(advice, mask);
      else this.ranking.handleMissingAdvice();
    }
    /** Stops measuring. The rendered order stays, since the list may remain visible for a while. */
    end() {
      if (this.endSignal.aborted) return;
      this.#flushRecording();
      this.exposure.flushTotals();
      this.ranking.takePendingMask()?.release();
      this.#endController.abort();
    }
    /** Ends the view and restores the site's list. Returns whether elements may have moved. */
    dispose() {
      if (this.disposeSignal.aborted) return false;
      this.end();
      this.#disposeController.abort();
      this.ranking.restoreList();
      return this.options.reorder === "move";
    }
    /**
     * Calls `record` after the next paint, or earlier if the user leaves. Resolves when it has.
     * @param {() => Promise<void>} record
     */
    #deferRecording(record) {
      return new Promise((resolve) => {
        this.#deferredRecording = () => resolve(record());
        runAfterPaint(() => this.#flushRecording());
      });
    }
    #flushRecording() {
      const record = this.#deferredRecording;
      this.#deferredRecording = null;
      record?.();
    }
    #applySettings() {
      const { settings, problem } = background.status ?? {};
      if (!this.status && (settings || problem)) this.#openedWhileBlocked = !this.isRecordable;
    }
    /** Returns the new results that may be recorded. @param {ExtractedResult[]} results */
    #updateList(results) {
      const { list, rankingState } = this;
      const newResults = list.updateEntries(results).filter((result) => this.mayRecordResult(result));
      appendRanks(
        rankingState,
        newResults.map(({ rank }) => rank)
      );
      this.exposure.observeEntries(
        rankingState.drawn.order.flatMap((rank) => list.entries.get(rank) ?? [])
      );
      return newResults;
    }
    /**
     * @param {Protocol.Result[]} results
     * @param {PageStatus} status
     * @param {() => Signal[]} [getSignals]
     * @param {VisibilityMask | null} [mask]
     */
    async #recordList(results, status, getSignals, mask) {
      const signals = getSignals?.() ?? [];
      const events = [{ type: "list", status, results, signals, ...this.options.getListFields?.() }];
      if (!this.status) events.unshift({ type: "page", ...this.options.page });
      this.status = status;
      await this.requestAdvice(events, mask);
      this.notifyFeatures((feature) => feature.onListRecorded?.());
    }
    /** @param {ToTab} message */
    #handleMessage(message) {
      if (message.kind === "daemon") this.ranking.handleDaemonMessage(message.message);
      if (message.kind !== "status") return;
      this.#applySettings();
      this.notifyFeatures((feature) => feature.onStateChange?.());
    }
    /** @param {"record" | "advise"} kind @param {EventPayload[]} payloads */
    #sendEvents(kind, payloads) {
      const commonFields = { at: Date.now() / 1e3, page: this.id };
      const events = payloads.map((payload) => ({ ...payload, ...commonFields }));
      return this.maySend ? background.sendMessage({ kind, events }) : null;
    }
  };

  // content/navigation/scan-scheduler.js
  var ScanScheduler = class {
    /** @type {{forced: boolean} | null} A scan that was requested and has not run. */
    #pendingScan = null;
    #isFrameRequested = false;
    #isAwaitingPaint = false;
    /** @type {VisibilityMask | null} Covers the document's first list until it is scanned. */
    #listMask = null;
    #isFirstList = true;
    #scan;
    #probe;
    #scansPerFrame;
    /**
     * @param {(forced: boolean, listMask: VisibilityMask | null) => void} scan Must release the mask.
     * @param {PageProbe} probe
     * @param {boolean} scansPerFrame
     */
    constructor(scan, probe, scansPerFrame) {
      this.#scan = scan;
      this.#probe = probe;
      this.#scansPerFrame = scansPerFrame;
    }
    /** Whether a scan will run at the next frame, so that mutations need no inspection. */
    get isScheduled() {
      return this.#isFrameRequested;
    }
    /** Whether no frame has shown the document's first list. */
    get isListUnseen() {
      return this.#isFirstList;
    }
    get hasPendingScan() {
      return this.#pendingScan !== null;
    }
    /**
     * Scans the page before its new results are painted.
     * @param {boolean} forced
     * @param {boolean} isHintPending
     */
    scanBeforePaint(forced, isHintPending) {
      const pendingScan = this.#addPendingScan(forced);
      if (this.#maskFirstList(pendingScan.forced, isHintPending)) return;
      if (!this.#scansPerFrame || forced) this.flushScan();
      else this.#requestFrame(() => this.flushScan());
    }
    /** Scans the page after the frame that shows its new results. @param {boolean} forced */
    scanAfterPaint(forced) {
      this.#addPendingScan(forced);
      this.#takeListMask()?.release();
      if (this.#isAwaitingPaint) return;
      this.#isAwaitingPaint = true;
      let hasList = true;
      requestAnimationFrame(() => {
        const isListShown = this.#probe.findListElements?.().length !== 0;
        hasList = isListShown || document.readyState !== "loading";
        if (isListShown) this.#isFirstList = false;
      });
      runAfterPaint(() => {
        this.#isAwaitingPaint = false;
        if (hasList) this.flushScan();
        else if (this.#probe.findListElements?.().length || document.readyState !== "loading")
          this.scanAfterPaint(false);
      });
    }
    /** @param {boolean} forced */
    scanNow(forced) {
      this.#addPendingScan(forced);
      this.flushScan();
    }
    /** Runs the pending scan, if any, now. */
    flushScan() {
      const pendingScan = this.#pendingScan;
      this.#pendingScan = null;
      if (pendingScan) this.#scan(pendingScan.forced, this.#takeListMask());
    }
    /** Call when the user may see the first list, so that it is not masked as a whole later. */
    markListSeen() {
      this.#isFirstList = false;
    }
    /** @param {boolean} forced */
    #addPendingScan(forced) {
      this.#pendingScan = { forced: forced || Boolean(this.#pendingScan?.forced) };
      return this.#pendingScan;
    }
    #takeListMask() {
      const mask = this.#listMask;
      this.#listMask = null;
      if (mask) this.#isFirstList = false;
      return mask;
    }
    /**
     * Masks the document's first list without reading it. Returns whether the scan can wait, for the
     * rest of the list or for the hint. It waits no longer than the mask lasts.
     * @param {boolean} forced
     * @param {boolean} isHintPending
     */
    #maskFirstList(forced, isHintPending) {
      const elements = this.#isFirstList && this.#probe.findListElements?.();
      if (!elements) return false;
      if (!elements.length) return document.readyState === "loading";
      this.#listMask ??= new VisibilityMask(() => this.#listMask && this.flushScan());
      for (const element of elements) this.#listMask.hideElement(element);
      return !document.hidden && (isHintPending || !(forced || elements.every(isParsed)));
    }
    /** @param {() => void} callback */
    #requestFrame(callback) {
      if (this.#isFrameRequested) return;
      this.#isFrameRequested = true;
      const handleFrame = () => {
        this.#isFrameRequested = false;
        callback();
      };
      if (document.hidden) setTimeout(handleFrame);
      else requestAnimationFrame(handleFrame);
    }
  };

  // content/navigation/controller.js
  var NavigationController = class {
    /** @type {PageView | null} */
    view = null;
    /** @type {PageView | null} The last view to end. Its order stays until the next list appears. */
    previousView = null;
    /** @type {Route | null} */
    route;
    /** @type {(() => void)[]} Called on a route change, before the current view ends. */
    beforeNavigateListeners = [];
    /** @type {(hint: Protocol.RankingHint) => void} Called with the hint of the current route. */
    onHintLoad = () => {
    };
    #adapter;
    #probe;
    #scheduler;
    #hint = new HintRequest(null, () => {
    });
    #href = location.href;
    #isHistoryTraversal = false;
    #observer = new MutationObserver((records) => this.#handleMutations(records));
    #isObserving = false;
    #timedOut = false;
    #loadTimer = 0;
    #readTimer = 0;
    /** @param {SiteAdapter<Route>} adapter @param {PageProbe<Route>} probe */
    constructor(adapter, probe) {
      this.#adapter = adapter;
      this.#probe = probe;
      this.#scheduler = new ScanScheduler(
        (forced, listMask) => {
          if (!this.#scanPage(forced, listMask)) listMask?.release();
        },
        probe,
        adapter.scansPerFrame
      );
      this.route = adapter.getRoute();
    }
    /** @param {boolean} [isHistoryTraversal] The document was loaded by Back or Forward. */
    start(isHistoryTraversal = false) {
      const adapter = this.#adapter;
      this.#isHistoryTraversal = isHistoryTraversal;
      this.#requestHint();
      for (const type of OPENING_EVENT_TYPES) {
        addEventListener(type, (event) => this.#handleEarlyClick(event), true);
      }
      this.#observeDocument();
      addEventListener("popstate", () => this.#handlePopState(), true);
      background.addListener(({ kind }) => kind === "describe" ? this.#describePage() : void 0);
      if (!adapter.timeoutStartsAtLoad) this.#startLoadTimer();
      const handleLoad = () => {
        const records = this.#observer.takeRecords();
        this.#observeDocument();
        if (adapter.timeoutStartsAtLoad) this.#startLoadTimer();
        const isRead = this.view?.list.entries.size && !this.#readTimer;
        if (isRead && !adapter.shouldScan(records, false)) this.#scheduler.scanAfterPaint(true);
        else this.requestScan(true);
      };
      if (document.readyState === "loading") addEventListener("DOMContentLoaded", handleLoad);
      else handleLoad();
    }
    /**
     * Scans the page: before the next frame if the list may change, and otherwise after it.
     * @param {boolean} [forced] Read the results that have arrived, without waiting for more.
     */
    requestScan(forced = false) {
      const mayHideCopies = this.#hint.value?.demotes_copies && this.#scheduler.isListUnseen;
      if (mayHideCopies && this.#probe.hasRepeatedSnippet?.()) this.#hint.invalidate();
      const isPassive = !this.#probe.reordersLists || this.#hint.isEmpty && !this.previousView?.ranking.hasChangedList;
      if (isPassive) this.#scheduler.scanAfterPaint(forced);
      else this.#scheduler.scanBeforePaint(forced, this.#hint.value === null);
    }
    /**
     * Passes the list to the current view, which is created if necessary.
     * @param {ExtractedResult[]} results
     * @param {PageStatus} status
     */
    readList(results, status) {
      if (!this.route) return;
      const view = this.#ensureView(this.route);
      this.#adapter.onRead?.(results, this.route);
      view?.readList(results, status, status === "results" ? this.#extractSignals : void 0);
    }
    #extractSignals = () => this.#adapter.extractSignals?.() ?? [];
    #observeDocument() {
      const attributeFilter = this.#adapter.observedAttributes;
      this.#observer.observe(document, { childList: true, subtree: true, attributeFilter });
      this.#isObserving = true;
    }
    /** Polls for the first list instead: a record of every parsed node slows the parser. */
    #suspendObserver() {
      this.#observer.disconnect();
      this.#isObserving = false;
      const checkForList = () => {
        if (this.#isObserving) return;
        if (!this.#probe.findListElements?.().length) return void requestAnimationFrame(checkForList);
        this.#observeDocument();
        this.requestScan();
        this.#scheduler.markListSeen();
      };
      requestAnimationFrame(checkForList);
    }
    #requestHint() {
      const { route, previousView } = this;
      const isPredictable = route && this.#probe.reordersLists && !this.#isHistoryTraversal;
      const page = isPredictable ? this.#probe.getExpectedPage(route, previousView) : null;
      const hint = new HintRequest(page, () => {
        if (hint !== this.#hint) return;
        if (hint.value) this.onHintLoad(hint.value);
        if (hint.isEmpty) this.view?.ranking.takePendingMask()?.release();
        if (this.#scheduler.hasPendingScan) this.requestScan();
        const isBeforeList = document.readyState === "loading" && this.#scheduler.isListUnseen;
        if (hint.isEmpty && isBeforeList && this.#probe.findListElements) this.#suspendObserver();
      });
      this.#hint = hint;
    }
    /** Runs a deferred scan, since the click may unload the page. @param {PointerEvent} event */
    #handleEarlyClick(event) {
      const viewBeforeScan = this.view;
      if (!this.#isObserving) this.requestScan();
      this.#scheduler.flushScan();
      if (this.view && this.view !== viewBeforeScan) reportClick(this.view, event);
    }
    #handlePopState() {
      if (this.#detectNavigation(true)) this.requestScan();
      else if (!this.view) this.#isHistoryTraversal = true;
    }
    /** @param {MutationRecord[]} records */
    #handleMutations(records) {
      if (this.#detectNavigation(false)) return this.requestScan();
      if (!this.route || this.view?.ranking.areOwnMutations(records)) return;
      if (this.#scheduler.isScheduled) return;
      const isPending = this.view?.status !== "results" || this.#readTimer !== 0;
      if (this.#adapter.shouldScan(records, isPending)) this.requestScan();
    }
    /**
     * Ends the view if the route has changed, and returns whether it has.
     * @param {boolean} isHistoryTraversal
     */
    #detectNavigation(isHistoryTraversal) {
      if (location.href === this.#href) return false;
      this.#href = location.href;
      const route = this.#adapter.getRoute();
      if (JSON.stringify(route) === JSON.stringify(this.route)) return false;
      for (const listener of this.beforeNavigateListeners) listener();
      this.#endView();
      this.route = route;
      this.#isHistoryTraversal = isHistoryTraversal;
      this.#requestHint();
      this.#startLoadTimer();
      return true;
    }
    /**
     * @param {boolean} [forced] Read the results that have arrived, without waiting for more.
     * @param {VisibilityMask | null} [listMask] Covers the whole list.
     * @returns {boolean | undefined} True if a view took over `listMask`.
     */
    #scanPage(forced = false, listMask = null) {
      if (this.#detectNavigation(false)) return void this.requestScan();
      const { route } = this;
      if (!route) return;
      const adapter = this.#adapter;
      const state = { forced, timedOut: this.#timedOut, hasResults: this.view?.status === "results" };
      let results = adapter.extractResults(route);
      if (results.length && adapter.isUnchanged?.(results)) return;
      if (this.view && !this.view.list.isSameList(results)) this.#endView();
      const isStale = adapter.isStale(results, state);
      if (isStale && !state.timedOut) return;
      if (!results.length) {
        const status = state.hasResults ? null : adapter.getEmptyStatus(route, state);
        if (status && status !== this.view?.status) this.readList([], status);
        return;
      }
      if (this.previousView?.dispose()) results = adapter.extractResults(route);
      const view = this.#ensureView(route);
      this.#scheduler.markListSeen();
      if (!isStale) view?.prepareList(results, this.#extractSignals, listMask);
      this.#scheduleRead(
        results,
        adapter.getReadDelay({ ...state, hasResults: view?.status === "results" })
      );
      return view !== null && !isStale;
    }
    /** @param {ExtractedResult[]} results @param {number | null} delayMs */
    #scheduleRead(results, delayMs) {
      if (delayMs === 0) {
        this.#cancelReadTimer();
        const parsedResults = results.filter(({ card }) => isParsed(card));
        if (parsedResults.length) this.readList(parsedResults, "results");
      } else if (delayMs !== null) {
        this.#readTimer ||= setTimeout(() => {
          this.#readTimer = 0;
          this.#scheduler.scanNow(true);
        }, delayMs);
      }
    }
    #cancelReadTimer() {
      clearTimeout(this.#readTimer);
      this.#readTimer = 0;
    }
    #startLoadTimer() {
      this.#timedOut = false;
      clearTimeout(this.#loadTimer);
      this.#loadTimer = setTimeout(() => {
        this.#timedOut = true;
        this.#scheduler.scanNow(false);
      }, this.#adapter.loadTimeoutMs);
    }
    /** @param {Route} route */
    #ensureView(route) {
      if (this.view) return this.view;
      this.previousView?.dispose();
      const options = this.#adapter.getViewOptions(route, this.previousView);
      if (!options) return null;
      this.view = new PageView(options, this.#isHistoryTraversal, this.#hint);
      this.#isHistoryTraversal = false;
      return this.view;
    }
    #endView() {
      const { view } = this;
      this.#cancelReadTimer();
      view?.end();
      this.#adapter.onListEnd?.(view);
      this.previousView = view ?? this.previousView;
      this.view = null;
    }
    /** @returns {Description} */
    #describePage() {
      const { view } = this;
      const { id, name } = this.#adapter.site;
      const status = view && !view.isRecordable ? "off" : view?.status ?? null;
      const hasStaleRules = view?.options.getListFields?.().reader === "fallback";
      return { site: id, name, page: view?.status ? view.id : null, status, hasStaleRules };
    }
  };

  // content/navigation/prerendering.js
  function runWhenActivated(callback) {
    if ("prerendering" in document && document.prerendering) {
      document.addEventListener("prerenderingchange", callback, { once: true });
    } else {
      callback();
    }
  }

  // common/search-urls.js
  function isFullMatch(pattern, text) {
    return new RegExp(`^(?:${pattern})$`).test(text);
  }
  function matchesUrl(pattern, { protocol, hostname, pathname, search }) {
    const [, scheme, subdomains, host, path] = pattern.match(/^(.+?):\/\/(\*\.)?([^/]+)(.*)/) ?? [];
    return (scheme === "*" || `${scheme}:` === protocol) && (hostname === host || subdomains && hostname.endsWith(`.${host}`)) && isFullMatch(path.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*"), pathname + search);
  }
  function findSite(sites, url) {
    const suffix = url.hostname.slice(url.hostname.lastIndexOf(".") + 1).concat("/");
    return sites.findLast(
      ({ matches }) => matches.some((pattern) => pattern.includes(suffix) && matchesUrl(pattern, url))
    );
  }
  function parseSearchUrl(site, url) {
    const { path, only, query: queryParameters, paging, search_box, surfaces } = site;
    const parameters = new URLSearchParams(url.search);
    const matchesRule = ([name = "", rule = ""]) => isFullMatch(rule, parameters.get(name) ?? "");
    if (!isFullMatch(path, url.pathname)) return null;
    const surface = surfaces.find((rules) => Object.entries(rules.only).every(matchesRule))?.surface;
    if (!surface && !Object.entries(only).every(matchesRule)) return null;
    const query = queryParameters.map((name) => parameters.get(name)?.trim()).find(Boolean) ?? "";
    if (!query && !search_box.length) return null;
    const offset = paging && Number(parameters.get(paging.parameter) ?? paging.first) - paging.first;
    const pageIndex = paging && offset && offset > 0 ? Math.max(1, Math.round(offset / paging.step)) : 0;
    return { query, pageIndex, ...surface && { surface } };
  }
  function getSurfaceRules(site, surface) {
    const rules = site.surfaces.find((candidate) => candidate.surface === surface);
    const overrides = Object.entries(rules ?? {}).filter(([, value]) => value !== null);
    return { ...site, ...Object.fromEntries(overrides) };
  }
  function getExpectedSearch(site, { query, pageIndex, surface }) {
    if (!query) return null;
    return { site: site.id, query, page_number: pageIndex + 1, ...surface && { surface } };
  }

  // content/navigation/search-probe.js
  var SAMPLE_LENGTH = 60;
  function hasRepeatedText(elements) {
    const texts = elements.filter((element, index) => !elements.slice(0, index).some((outer) => outer.contains(element))).map((element) => element.textContent ?? "").filter((text) => text.length >= SAMPLE_LENGTH);
    return texts.some((text, index) => {
      const start = text.length - SAMPLE_LENGTH >> 1;
      const sample = text.slice(start, start + SAMPLE_LENGTH);
      return texts.slice(0, index).some((earlier) => earlier.includes(sample));
    });
  }
  function createSearchProbe(site) {
    const resultLink = `${joinSelectors(site.result)} a[href], a${joinSelectors(site.result)}`;
    const selectors = site.container.map(
      (selector) => /^#[a-z][\w-]*$/i.test(selector) ? selector : joinSelectors([selector])
    );
    const findListElements = () => selectors.flatMap((selector) => [...document.querySelectorAll(selector)]).filter((list) => list.querySelector(resultLink));
    return {
      reordersLists: site.reorder !== "offer" && site.link.length > 0,
      getExpectedPage: (route) => getExpectedSearch(site, route),
      findListElements,
      hasRepeatedSnippet: () => hasRepeatedText(
        findListElements().flatMap((list) => [
          ...list.querySelectorAll(joinSelectors(site.snippet))
        ])
      )
    };
  }

  // content/navigation/site-lookup.js
  var STARTED_KEY = /* @__PURE__ */ Symbol.for("berrypick.started");
  async function runOnSearchSite(callback) {
    let site = findSite(SITES, location);
    if (!site) {
      await statusLoaded;
      site = createSiteRules(background.status?.settings, location);
    }
    if (!site || STARTED_KEY in globalThis) return;
    Object.assign(globalThis, { [STARTED_KEY]: true });
    callback(site);
  }

  // content/frames/extension-frame.js
  var overlayRoot;
  function getOverlayRoot() {
    if (!overlayRoot) {
      const host = document.createElement("div");
      host.style.setProperty("all", "initial", "important");
      host.style.setProperty("display", "contents", "important");
      overlayRoot = host.attachShadow({ mode: "closed" });
    }
    if (!overlayRoot.host.isConnected) document.documentElement.append(overlayRoot.host);
    return overlayRoot;
  }
  var ExtensionFrame = class {
    element = document.createElement("iframe");
    // A copy of the frame that the site embeds has no valid key, and so is never sent anything.
    #key = createId();
    #abortController = new AbortController();
    /** @type {AnyFrameState | null} */
    #state = null;
    #isReady = false;
    #root;
    /**
     * @param {string} title
     * @param {(action: FrameAction) => void} onAction
     * @param {{file?: string, root?: ShadowRoot}} [options] With a `root`, the frame is inline
     *   and the caller styles it. Otherwise it floats above the page.
     */
    constructor(title, onAction, { file = "frame.html", root } = {}) {
      const { element } = this;
      this.#root = root;
      element.title = title;
      element.src = `${chrome.runtime.getURL(`ui/frame/${file}`)}#${this.#key}`;
      if (!root) {
        element.popover = "manual";
        element.style.cssText = `position: fixed; inset: auto; margin: 0; padding: 0; border: 0;
      width: 0; height: 0; border-radius: 16px; background: none; opacity: 0;
      box-shadow: 0 0 0 1px #8885, 0 2px 10px #0002`;
      }
      background.addListener((message) => {
        if (message.kind !== "from-frame" || message.key !== this.#key) return;
        const { action } = message;
        if (action.do === "start") {
          this.#isReady = true;
          this.#sendState();
        } else if (action.do === "resize") {
          const size = { width: `${action.width}px`, height: `${action.height}px` };
          Object.assign(element.style, size, { opacity: 1 });
        }
        onAction(action);
      }, this.#abortController.signal);
    }
    /** @param {AnyFrameState} state */
    showState(state) {
      const changed = JSON.stringify(state) !== JSON.stringify(this.#state);
      this.#state = structuredClone(state);
      if (!this.element.isConnected) {
        (this.#root ?? getOverlayRoot()).append(this.element);
        if (!this.#root) this.element.showPopover();
      }
      if (changed) this.#sendState();
    }
    /** Puts the other floating frames in front. The top layer is ordered by time, not by z-index. */
    moveToBack() {
      for (const frame of getOverlayRoot().querySelectorAll("iframe")) {
        if (frame === this.element) continue;
        frame.hidePopover();
        frame.showPopover();
      }
    }
    remove() {
      this.#abortController.abort();
      this.element.remove();
    }
    #sendState() {
      if (!this.#isReady || !this.#state) return;
      background.sendMessage({
        kind: "relay",
        message: { kind: "to-frame", key: this.#key, state: this.#state }
      });
    }
  };

  // content/frames/unload-listener.js
  var UnloadListener = class {
    isUnloading = false;
    /** @param {{onUnload: () => void, onCancel: () => void}} callbacks @param {AbortSignal} signal */
    constructor({ onUnload, onCancel }, signal) {
      const options = { signal, capture: true };
      const beginUnload = () => {
        this.isUnloading = true;
        onUnload();
      };
      const cancelUnload = () => {
        if (!this.isUnloading) return;
        this.isUnloading = false;
        onCancel();
      };
      addEventListener("beforeunload", beginUnload, options);
      for (const type of ["pageshow", "pointerdown", "keydown", "wheel"]) {
        addEventListener(type, cancelUnload, { ...options, passive: true });
      }
    }
  };

  // content/features/control/frame-state.js
  function buildFrameState({ id, rankingState, list, status, options, offersInPage }) {
    const original = getOriginalLayout(rankingState.drawn);
    const isAboveFold = (rank) => list.getCards([rank ?? 0]).some((card) => {
      const { top, height } = card.getBoundingClientRect();
      return height > 0 && top + scrollY < innerHeight - Math.min(height, 60);
    });
    const waiting = findChangedRanks(rankingState.advised, rankingState.drawn).length > 0;
    const changed = findChangedRanks(original, rankingState.drawn).length > 0;
    return {
      page: id,
      theme: readPageTheme(),
      room: { width: document.documentElement.clientWidth, height: innerHeight },
      scrolled: scrollY > innerHeight / 3,
      unreadable: status === "unreadable",
      connected: background.status?.connected ?? false,
      intent: rankingState.intent ?? "unsure",
      siteIntent: rankingState.siteIntent,
      corrected: rankingState.corrected,
      changed,
      waiting: waiting && options.reorder !== "offer",
      undone: rankingState.undone,
      revealed: rankingState.revealed,
      revision: rankingState.revision,
      onVideoSite: options.page.site === "youtube",
      rows: rankingState.drawn.order.flatMap((rank, index) => {
        const { url, title = "", video } = list.results.get(rank) ?? {};
        const shift = original.order.indexOf(rank) - index;
        const [opened, folded] = [
          rankingState.opened.includes(rank),
          rankingState.drawn.hidden.includes(rank)
        ];
        return url ? [
          {
            rank,
            url,
            title,
            shift,
            reason: rankingState.reasons[rank] ?? "",
            opened,
            folded,
            video
          }
        ] : [];
      }),
      offers: rankingState.offers.filter(({ rank, cross_site }) => cross_site || !offersInPage && !isAboveFold(rank)).map((offer) => {
        const entry = list.entries.get(offer.rank ?? 0);
        return { ...offer, href: entry?.result.host_only ? entry.link.href : offer.url };
      }),
      searchUrl: options.searchUrl
    };
  }

  // content/features/control/menu-buttons.js
  var MENU_BUTTON_SIZE = 24;
  var MenuButtons = class _MenuButtons {
    /** @type {Map<number, HTMLButtonElement>} */
    #buttons = /* @__PURE__ */ new Map();
    /** @type {Row[]} */
    #rows = [];
    /** @type {number | undefined} */
    #hoveredRank;
    #list;
    #openMenu;
    /**
     * @param {ResultList} list
     * @param {(rank: number) => void} openMenu
     * @param {AbortSignal} signal
     */
    constructor(list, openMenu, signal) {
      this.#list = list;
      this.#openMenu = openMenu;
      addEventListener(
        "pointerover",
        (event) => {
          const rank = list.findEntry(event)?.result.rank;
          if (!rank || rank === this.#hoveredRank) return;
          this.#hoveredRank = rank;
          this.renderButtons(this.#rows);
        },
        { signal, passive: true, capture: true }
      );
    }
    /**
     * Returns the viewport position of the button for `entry`, and whether it covers no controls.
     * @param {ResultEntry} entry
     */
    static getPosition({ card, cell }) {
      const { top, left, right } = (cell ?? card).getBoundingClientRect();
      const isRtl = getComputedStyle(card).direction === "rtl";
      if (cell)
        return { x: isRtl ? right - MENU_BUTTON_SIZE - 6 : left + 6, y: top + 6, isClear: true };
      const preferredX = isRtl ? left - MENU_BUTTON_SIZE - 6 : right + 6;
      const maxX = document.documentElement.clientWidth - MENU_BUTTON_SIZE - 2;
      const x = Math.max(2, Math.min(preferredX, maxX));
      return { x, y: top, isClear: x === preferredX };
    }
    /** @param {Row[]} rows */
    renderButtons(rows) {
      this.#rows = rows;
      const visibleButtons = rows.flatMap(({ rank, shift, reason, folded }) => {
        const entry = this.#list.entries.get(rank);
        const arrow = folded ? "\u2298" : reason && shift ? shift > 0 ? "\u2191" : "\u2193" : null;
        if (!arrow && rank !== this.#hoveredRank) return [];
        if (!entry || !(entry.cell ?? entry.card).getClientRects().length) return [];
        const position = _MenuButtons.getPosition(entry);
        return position.isClear || rank === this.#hoveredRank ? [{ rank, arrow, ...position }] : [];
      });
      for (const [rank, button] of this.#buttons) {
        if (visibleButtons.some((visible) => visible.rank === rank)) continue;
        button.remove();
        this.#buttons.delete(rank);
      }
      if (!visibleButtons.length) return;
      const { background: background2, accent } = readPageTheme();
      for (const { rank, arrow, x, y } of visibleButtons) {
        const button = this.#buttons.get(rank) ?? this.#createButton(rank);
        button.textContent = arrow ?? "\u22EF";
        button.style.cssText = `all: initial; position: absolute; z-index: 2; cursor: pointer;
        left: ${x + scrollX}px; top: ${y + scrollY}px;
        width: ${MENU_BUTTON_SIZE}px; border-radius: 50%;
        font: bold 14px/${MENU_BUTTON_SIZE}px system-ui, sans-serif; text-align: center;
        color: ${accent}; background: ${background2}; box-shadow: 0 0 0 1px #8885`;
      }
    }
    /** @param {number} rank */
    #createButton(rank) {
      const button = document.createElement("button");
      button.title = button.ariaLabel = "Berrypick: about this result";
      button.tabIndex = -1;
      button.addEventListener("click", () => this.#openMenu(rank));
      this.#buttons.set(rank, button);
      getOverlayRoot().append(button);
      return button;
    }
  };

  // content/features/control/position.js
  var MARGIN = 16;
  function positionControl(element) {
    const { rtl } = readPageTheme();
    const { clientWidth } = document.documentElement;
    const width = element.offsetWidth;
    const left = rtl ? MARGIN : clientWidth - MARGIN - width;
    const findObstacleTop = (bottom2) => {
      for (let x = left + 4; x < left + width; x += 24) {
        for (const y of [innerHeight - bottom2 - 4, innerHeight - bottom2 - 28]) {
          let node = document.elementsFromPoint(x, y).find((hit) => hit !== getOverlayRoot().host);
          while (node && getComputedStyle(node).position !== "fixed")
            node = node.parentElement ?? void 0;
          const top = node?.getBoundingClientRect().top ?? 0;
          if (top > innerHeight / 2 && top < y) return top;
        }
      }
      return null;
    };
    let bottom = MARGIN;
    for (let top = findObstacleTop(bottom); top; top = findObstacleTop(bottom))
      bottom = innerHeight - top + MARGIN / 2;
    Object.assign(element.style, {
      [rtl ? "left" : "right"]: `${MARGIN}px`,
      bottom: `${bottom}px`,
      maxHeight: `calc(100vh - ${bottom + MARGIN}px)`
    });
  }

  // content/features/control/control.js
  var CornerControl = class {
    /** @type {ExtensionFrame | null} */
    #cornerFrame = null;
    /** @type {{frame: ExtensionFrame, rank: number} | null} */
    #menu = null;
    #shortcutCount = 0;
    #renderScheduled = false;
    #unloadListener;
    #view;
    #menuButtons;
    /** @param {PageView} view */
    constructor(view) {
      const signal = view.endSignal;
      this.#view = view;
      this.#menuButtons = new MenuButtons(view.list, (rank) => this.#openMenu(rank), signal);
      const resizeObserver = new ResizeObserver(() => this.#scheduleRender());
      resizeObserver.observe(document.body ?? document.documentElement);
      const options = { signal, capture: true };
      for (const type of ["resize", "fullscreenchange", "scrollend"]) {
        addEventListener(type, () => this.#scheduleRender(), options);
      }
      const unloadCallbacks = {
        onUnload: () => this.#removeFrames(),
        onCancel: () => this.#scheduleRender()
      };
      this.#unloadListener = new UnloadListener(unloadCallbacks, signal);
      addEventListener("pointerdown", () => this.#closeMenu(), options);
      addEventListener("keydown", (event) => this.#handleShortcut(event), options);
      signal.addEventListener("abort", () => {
        resizeObserver.disconnect();
        this.#removeFrames();
      });
    }
    onStateChange() {
      this.#scheduleRender();
    }
    /** Renders after the next paint, so that measuring layout never delays the results. */
    #scheduleRender() {
      if (this.#renderScheduled) return;
      this.#renderScheduled = true;
      requestAnimationFrame(
        () => setTimeout(() => {
          this.#renderScheduled = false;
          if (!this.#view.endSignal.aborted) this.#renderFrames();
        })
      );
    }
    #renderFrames() {
      const { rankingState, status, isRecordable } = this.#view;
      const hasContent = status === "results" || status === "unreadable" || rankingState.offers.some((offer) => !offer.cross_site);
      const isSuppressed = !isRecordable || rankingState.blind || document.fullscreenElement || this.#unloadListener.isUnloading;
      if (isSuppressed || !rankingState.intent || !hasContent) return this.#removeFrames();
      const state = buildFrameState(this.#view);
      this.#cornerFrame ??= new ExtensionFrame("Berrypick", (action) => this.#handleAction(action));
      this.#cornerFrame.showState({ ...state, summoned: this.#shortcutCount });
      this.#menu?.frame.showState({ ...state, menu: this.#menu.rank });
      this.#menuButtons.renderButtons(state.rows.filter((row) => state.revealed || !row.folded));
    }
    /** @param {FrameAction} action */
    #handleAction(action) {
      const view = this.#view;
      if (action.do === "resize" && this.#cornerFrame) positionControl(this.#cornerFrame.element);
      else if (action.do === "choose") view.ranking.selectOrder(action.ours);
      else if (action.do === "reveal") view.ranking.setRevealed(action.revealed);
      else if (action.do === "record") view.recordEvent(action.event);
      else if (action.do === "save-copy") view.options.saveCopy?.();
      else if (action.do === "advise") {
        if (action.event.type === "correction")
          view.rankingState.corrected = action.event.intent !== null;
        view.requestAdvice([action.event]);
      }
    }
    /** @param {number} rank */
    #openMenu(rank) {
      this.#closeMenu();
      const entry = this.#view.list.entries.get(rank);
      if (!entry || !this.#view.rankingState.drawn.order.includes(rank)) return;
      const { x, y } = MenuButtons.getPosition(entry);
      const top = Math.max(8, Math.min(y + MENU_BUTTON_SIZE + 4, innerHeight - 220)) + scrollY;
      const frame = new ExtensionFrame("Berrypick: about this result", (action) => {
        if (action.do === "resize") {
          const maxLeft = document.documentElement.clientWidth - action.width - 8;
          const left = Math.max(8, Math.min(x, maxLeft)) + scrollX;
          Object.assign(frame.element.style, {
            position: "absolute",
            left: `${left}px`,
            top: `${top}px`
          });
          frame.element.focus({ preventScroll: true });
        } else if (action.do === "close") {
          this.#closeMenu();
          entry.link.focus({ preventScroll: true });
        } else {
          this.#handleAction(action);
        }
      });
      this.#menu = { frame, rank };
      this.#renderFrames();
    }
    #closeMenu() {
      this.#menu?.frame.remove();
      this.#menu = null;
    }
    /**
     * Alt+Shift+K opens the focused result's menu, or else the control.
     * @param {KeyboardEvent} event
     */
    #handleShortcut(event) {
      const { code, altKey, shiftKey, ctrlKey, metaKey, isTrusted } = event;
      if (code !== "KeyK" || !altKey || !shiftKey || ctrlKey || metaKey) return;
      if (!isTrusted || !this.#cornerFrame) return;
      event.preventDefault();
      const entry = this.#view.list.findEntry(event);
      if (entry) return this.#openMenu(entry.result.rank);
      this.#shortcutCount += 1;
      this.#cornerFrame.element.focus();
      this.#renderFrames();
    }
    #removeFrames() {
      this.#closeMenu();
      this.#cornerFrame?.remove();
      this.#cornerFrame = null;
      this.#shortcutCount = 0;
      this.#menuButtons.renderButtons([]);
    }
  };

  // content/features/history-card/obstacles.js
  var REPLACED_ELEMENTS = "img, svg, video, canvas, iframe, input, textarea, select, button";
  var BAND_FRACTION = 0.8;
  var toDocumentBox = ({ left, top, right, bottom }) => ({
    left: left + scrollX,
    top: top + scrollY,
    right: right + scrollX,
    bottom: bottom + scrollY
  });
  var intersectBoxes = (a, b) => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom)
  });
  var hasOwnBackground = ({ backgroundColor }, inheritedBackground) => backgroundColor !== inheritedBackground && !/^rgba\(.*, 0\)$/.test(backgroundColor);
  function measureObstacles(viewport, skipped) {
    const obstacles = [];
    const range = document.createRange();
    const addObstacle = (box, clip) => {
      const visible = intersectBoxes(box, clip);
      if (visible.right - visible.left > 1 && visible.bottom > visible.top) obstacles.push(visible);
    };
    const visitElement = (element, clip, background2) => {
      const box = toDocumentBox(element.getBoundingClientRect());
      if (box.top > viewport.bottom && box.bottom > box.top) return;
      const style = getComputedStyle(element);
      if (style.display === "none" || style.opacity === "0" || skipped.has(element)) return;
      const isVisible = style.visibility === "visible";
      if (element.matches(REPLACED_ELEMENTS)) return isVisible ? addObstacle(box, clip) : void 0;
      const isFilled = hasOwnBackground(style, background2);
      const hasBorder = (side) => style[`border${side}Width`] !== "0px" && !/^rgba\(.*, 0\)$/.test(style[`border${side}Color`]);
      if (isVisible && element !== document.body) {
        const isBand = box.right - box.left > BAND_FRACTION * viewport.right;
        if (isFilled && !isBand) addObstacle(box, clip);
        if (isFilled || hasBorder("Top")) addObstacle({ ...box, bottom: box.top + 1 }, clip);
        if (isFilled || hasBorder("Bottom")) addObstacle({ ...box, top: box.bottom - 1 }, clip);
      }
      const isClipping = style.overflow !== "visible" && style.display !== "contents" && element !== document.body;
      const childClip = isClipping ? intersectBoxes(box, clip) : clip;
      if (childClip.bottom <= childClip.top) return;
      for (const child of element.childNodes) {
        if (child instanceof Element) {
          visitElement(child, childClip, isFilled ? style.backgroundColor : background2);
        } else if (isVisible && child instanceof Text && child.data.trim()) {
          range.selectNode(child);
          addObstacle(toDocumentBox(range.getBoundingClientRect()), childClip);
        }
      }
    };
    if (document.body) visitElement(document.body, viewport, "rgb(255, 255, 255)");
    return obstacles;
  }

  // content/features/history-card/slot.js
  var CARD_WIDTH = 368;
  var CONTROL_HEIGHT = 48;
  var GUTTER = 24;
  var INSET = 6;
  var CARD = {
    form: "card",
    widths: [CARD_WIDTH, 320, 272],
    minHeight: 170,
    height: 480,
    margin: 16
  };
  var STRIP = { form: "strip", widths: [440, 368, 300, 240], minHeight: 32, height: 32, margin: 4 };
  var BADGE = { form: "badge", widths: [116], minHeight: 28, height: 28, margin: 2 };
  var isOverlapping = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  function findGaps(column, boxes, margin) {
    const gaps = [];
    let top = column.top + margin;
    for (const box of boxes) {
      if (box.right + margin <= column.left || box.left - margin >= column.right) continue;
      gaps.push([top, Math.min(box.top, column.bottom) - margin]);
      top = Math.max(top, box.bottom + margin);
    }
    return [...gaps, [top, column.bottom - margin]];
  }
  function findFreeSlot({ form, widths, minHeight, height, margin }, boxes, area, anchor) {
    const sortedBoxes = boxes.toSorted((a, b) => a.top - b.top);
    const edges = /* @__PURE__ */ new Set([area.left, anchor.x, ...boxes.map(({ right }) => Math.ceil(right))]);
    let best = null;
    let bestCost = Infinity;
    for (const width of widths) {
      for (const left of [...[...edges].map((edge) => edge + margin), area.right - margin - width]) {
        if (left < area.left + margin || left + width > area.right - margin) continue;
        const column = { ...area, left, right: left + width };
        for (const [start, end] of findGaps(column, sortedBoxes, margin)) {
          if (end - start < minHeight) continue;
          const slotHeight = Math.min(height, end - start);
          const top = Math.max(start, Math.min(anchor.y, end - slotHeight));
          const shrinkage = widths[0] - width + height - slotHeight;
          const cost = shrinkage + (Math.abs(left - anchor.x) + Math.abs(top - anchor.y)) / 3;
          if (cost >= bestCost) continue;
          bestCost = cost;
          best = { form, left, top: Math.ceil(top), width, height: Math.floor(slotHeight) };
        }
      }
    }
    return best;
  }
  function chooseSlot({ width, height, rtl, results, obstacles }) {
    const mirrorBox = (box) => rtl ? { ...box, left: width - box.right, right: width - box.left } : box;
    const resultBoxes = results.map(mirrorBox);
    const boxes = [...resultBoxes, ...obstacles.map(mirrorBox)];
    const area = { left: INSET, top: 0, right: width - INSET, bottom: height - CONTROL_HEIGHT };
    const visibleResults = resultBoxes.filter(({ top }, index) => top < height || index === 0);
    const anchor = {
      x: results.length ? Math.max(...visibleResults.map(({ right }) => right)) + GUTTER : width / 2,
      y: Math.min(height / 4, ...resultBoxes.map(({ top }) => top))
    };
    const slot = findFreeSlot(CARD, boxes, { ...area, left: Math.max(area.left, anchor.x) }, anchor) ?? findFreeSlot(STRIP, boxes, area, anchor) ?? findFreeSlot(BADGE, boxes, area, anchor) ?? findFreeSlot(BADGE, resultBoxes, area, { x: width, y: anchor.y });
    return slot && rtl ? { ...slot, left: width - slot.left - slot.width } : slot;
  }

  // content/features/history-card/history-card.js
  var MARGIN2 = 8;
  var RECHECK_DELAYS_MS = [400, 1500, 4e3];
  var HistoryCardFeature = class {
    /** @type {Protocol.HistoryCard | null} */
    #card = null;
    /** @type {ExtensionFrame | null} */
    #frame = null;
    /** @type {CardSlot | null} */
    #slot = null;
    /** The frame's last reported size. */
    #size = { width: 0, height: 0 };
    #viewportKey = "";
    #isExpanded = false;
    #isRequested = false;
    #isShowingRecorded = false;
    #renderScheduled = false;
    #resizeObserver = new ResizeObserver(() => this.#scheduleRender());
    #unloadListener;
    #view;
    /** @param {PageView} view */
    constructor(view) {
      const signal = view.endSignal;
      this.#view = view;
      for (const type of ["resize", "fullscreenchange", "visibilitychange"]) {
        addEventListener(type, () => this.#scheduleRender(), { signal, capture: true });
      }
      addEventListener("pointerdown", () => this.#setExpanded(false), { signal, capture: true });
      this.#unloadListener = new UnloadListener(
        { onUnload: () => this.#removeFrame(), onCancel: () => this.#requestCard() },
        signal
      );
      background.addListener((message) => {
        if (message.kind !== "daemon" || message.message.type !== "forgotten") return;
        this.#card = null;
        this.#removeFrame();
      }, signal);
      signal.addEventListener("abort", () => {
        this.#resizeObserver.disconnect();
        this.#removeFrame();
      });
    }
    onListRecorded() {
      if (!this.#isRequested) this.#requestCard();
    }
    onStateChange() {
      this.#scheduleRender();
    }
    async #requestCard() {
      const { id, options, status, isRecordable } = this.#view;
      const { site, query, page_number: pageNumber = 1 } = options.page;
      if (!status || !isRecordable || !query || pageNumber !== 1 || site === "youtube") return;
      this.#isRequested = true;
      const host = location.hostname;
      this.#card = await background.sendMessage({ kind: "history-card", page: id, host, query });
      if (!this.#card || this.#view.endSignal.aborted) return;
      this.#resizeObserver.observe(document.body);
      for (const delayMs of RECHECK_DELAYS_MS) setTimeout(() => this.#scheduleRender(), delayMs);
      this.#scheduleRender();
    }
    #scheduleRender() {
      if (this.#renderScheduled || !this.#card) return;
      this.#renderScheduled = true;
      runAfterPaint(() => {
        this.#renderScheduled = false;
        if (!this.#view.endSignal.aborted) this.#renderFrame();
      });
    }
    #renderFrame() {
      const view = this.#view;
      const card = this.#card;
      const isSuppressed = !view.isRecordable || view.rankingState.blind || background.status?.settings?.history_card === false || document.fullscreenElement || this.#unloadListener.isUnloading;
      if (isSuppressed || !card || !(card.entries.length || card.thread)) return this.#removeFrame();
      if (document.hidden) return;
      const theme = readPageTheme();
      const room = { width: document.documentElement.clientWidth, height: innerHeight };
      const isStable = this.#isExpanded || scrollY > 0;
      this.#updateSlot(room, theme.rtl, isStable);
      if (!this.#slot) return this.#removeFrame();
      const isNewFrame = !this.#frame;
      this.#frame ??= new ExtensionFrame(
        "Berrypick: found before",
        (action) => this.#handleAction(action),
        { file: "history-card.html" }
      );
      const expandedSize = {
        width: Math.min(CARD_WIDTH, room.width - 2 * MARGIN2),
        height: room.height - 2 * MARGIN2
      };
      const width = this.#slot.form === "card" ? this.#slot.width : expandedSize.width;
      this.#frame.showState({
        page: view.id,
        searchUrl: view.options.searchUrl,
        theme,
        room,
        card,
        slot: this.#isExpanded ? { ...this.#slot, ...expandedSize, width, form: "card" } : this.#slot,
        expanded: this.#isExpanded
      });
      if (isNewFrame) this.#frame.moveToBack();
      this.#positionFrame();
    }
    /**
     * Keeps the slot while the viewport is unchanged and nothing has appeared under the frame.
     * @param {{width: number, height: number}} room @param {boolean} rtl
     * @param {boolean} ignoresObstacles Only a result under the frame makes it move.
     */
    #updateSlot(room, rtl, ignoresObstacles) {
      const { list } = this.#view;
      const cards = list.getCards([...list.entries.keys()]);
      const results = cards.map((element) => toDocumentBox(element.getBoundingClientRect())).filter(({ top, bottom }) => bottom > top);
      const viewport = { left: 0, top: 0, right: room.width, bottom: room.height };
      const obstacles = measureObstacles(viewport, new Set(cards));
      const viewportKey = JSON.stringify(room);
      if (this.#slot && viewportKey === this.#viewportKey) {
        const { left, top, width, height } = this.#slot;
        const bottom = top + Math.min(height, this.#size.height || height);
        const boxes = ignoresObstacles ? results : [...results, ...obstacles];
        const frameBox = { left, top, right: left + width, bottom };
        if (!boxes.some((box) => isOverlapping(box, frameBox))) return;
      }
      this.#viewportKey = viewportKey;
      this.#slot = chooseSlot({ ...room, rtl, results, obstacles });
    }
    #positionFrame() {
      if (!this.#frame || !this.#slot) return;
      let { left, top } = this.#slot;
      if (this.#isExpanded) {
        const { clientWidth } = document.documentElement;
        left = Math.max(MARGIN2, Math.min(left, clientWidth - this.#size.width - MARGIN2));
        top = Math.max(MARGIN2, Math.min(top, scrollY + innerHeight - this.#size.height - MARGIN2));
      }
      Object.assign(this.#frame.element.style, {
        position: "absolute",
        left: `${left}px`,
        top: `${top}px`,
        boxShadow: `0 0 0 1px #8885, ${this.#isExpanded ? "0 6px 24px #0004" : "0 1px 3px #0001"}`
      });
    }
    /** @param {boolean} isExpanded */
    #setExpanded(isExpanded) {
      if (isExpanded === this.#isExpanded) return;
      this.#isExpanded = isExpanded;
      this.#renderFrame();
    }
    /** @param {FrameAction} action */
    #handleAction(action) {
      const card = this.#card;
      if (!card) return;
      if (action.do === "expand" || action.do === "close") this.#setExpanded(action.do === "expand");
      else if (action.do === "resize") {
        this.#size = action;
        this.#positionFrame();
        if (this.#isShowingRecorded) return;
        this.#isShowingRecorded = true;
        const urls = card.entries.map(({ url }) => url);
        this.#view.recordEvent({ type: "history_shown", urls, thread: Boolean(card.thread) });
      } else if (action.do === "dismiss") {
        this.#view.recordEvent({ type: "history_dismissed", url: action.url });
        this.#card = action.url ? { ...card, entries: card.entries.filter(({ url }) => url !== action.url) } : { ...card, thread: null };
        this.#renderFrame();
      }
    }
    #removeFrame() {
      this.#frame?.remove();
      this.#frame = null;
      this.#isExpanded = false;
    }
  };

  // content/features/study-prompt.js
  var REFRESH_DELAY_MS = 500;
  var StudyPrompt = class {
    /** @type {ExtensionFrame | null} */
    #frame = null;
    #unloadListener;
    #view;
    /** @param {PageView} view */
    constructor(view) {
      const signal = view.endSignal;
      this.#view = view;
      const scheduleRefresh = () => setTimeout(() => this.#refreshPrompt(), REFRESH_DELAY_MS);
      for (const type of ["pageshow", "visibilitychange"]) {
        addEventListener(type, scheduleRefresh, { signal, capture: true });
      }
      this.#unloadListener = new UnloadListener(
        { onUnload: () => this.#removeFrame(), onCancel: scheduleRefresh },
        signal
      );
      signal.addEventListener("abort", () => this.#removeFrame());
    }
    onListRecorded() {
      this.#refreshPrompt();
    }
    /** @param {{prompt: string, answer: Protocol.StudyStep["answer"]}} [step] */
    async #refreshPrompt(step) {
      const view = this.#view;
      if (!view.status || !view.isRecordable || document.hidden || view.endSignal.aborted) return;
      const prompt = await background.sendMessage({
        kind: "ask",
        request: { type: "study_step", page: view.id, ...step }
      });
      if (!prompt || view.endSignal.aborted || this.#unloadListener.isUnloading)
        return this.#removeFrame();
      const onYouTube = view.options.page.site === "youtube";
      if (step && prompt.kind === "work" && onYouTube) return location.assign("/");
      const theme = readPageTheme();
      this.#frame ??= new ExtensionFrame("Berrypick: study", (action) => this.#handleAction(action), {
        file: "study.html"
      });
      const [startSide, endSide] = theme.rtl ? ["right", "left"] : ["left", "right"];
      const corner = onYouTube ? { [startSide]: "16px", bottom: "16px" } : { [endSide]: "16px", top: "104px" };
      Object.assign(this.#frame.element.style, corner);
      const room = { width: document.documentElement.clientWidth, height: innerHeight };
      this.#frame.showState({ prompt, theme, room });
    }
    /** @param {FrameAction} action */
    #handleAction(action) {
      if (action.do === "study") this.#refreshPrompt(action.step);
    }
    #removeFrame() {
      this.#frame?.remove();
      this.#frame = null;
    }
  };

  // content/features/index.js
  var COMMON_FEATURES = [
    (view) => new CornerControl(view),
    (view) => new HistoryCardFeature(view),
    (view) => new StudyPrompt(view),
    trackResultClicks
  ];

  // content/text.js
  var MAX_QUERY_LENGTH = 1e3;
  var MAX_TITLE_LENGTH = 500;
  function truncateText(text, maxLength) {
    return text.replace(/\s+/g, " ").trim().slice(0, maxLength).toWellFormed();
  }

  // content/web/links.js
  function matchesAny(patterns, href) {
    return patterns.some((pattern) => new RegExp(pattern).test(href));
  }
  function unwrapRedirect(site, href) {
    for (const { pattern, encoding } of site.redirects) {
      const wrapped = href.match(pattern)?.[1];
      if (!wrapped) continue;
      try {
        if (encoding === "percent") return decodeURIComponent(wrapped);
        const bytes = atob(wrapped.replaceAll("-", "+").replaceAll("_", "/"));
        const text = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
        return new URL(text, href).href;
      } catch {
      }
    }
    return href;
  }
  function isAdLink(site, link) {
    return matchesAny(site.ad_links, link.href) || matchesAny(site.ad_links, unwrapRedirect(site, link.href));
  }
  function isEngineHost(site, hostname) {
    const hosts = [location.hostname, ...site.matches.map((pattern) => pattern.split("/")[2])];
    return hosts.some(
      (host) => host.startsWith("*.") ? `.${hostname}`.endsWith(host.slice(1)) : host === hostname
    );
  }
  function isEngineDomain(hostname, engineHost = location.hostname) {
    const domain = engineHost.replace(/^(?:\*|www\d?|(?:\w+\.)?search)\.(?=.*\.)/, "");
    return `.${hostname}`.endsWith(`.${domain}`);
  }
  function isOutwardUrl(site, url) {
    const { hostname } = new URL(url);
    const engineHosts = [location.hostname, ...site.matches.map((pattern) => pattern.split("/")[2])];
    return matchesAny(site.outward_links, url) || !engineHosts.some((engineHost) => isEngineDomain(hostname, engineHost));
  }
  function isEngineLink(site, link) {
    const href = unwrapRedirect(site, link.href);
    return isEngineHost(site, URL.parse(href)?.hostname ?? "") && !matchesAny(site.opaque_links, href);
  }
  function parseDisplayedHost(text) {
    const pattern = /^(?:https?:\/\/)?((?:[\p{L}\p{N}-]+\.)+\p{L}[\p{L}\p{N}-]+)(?=$|[\s/:›])/u;
    return text.trim().match(pattern)?.[1] ?? null;
  }
  function findDisplayedHost(site, card) {
    const address = queryPreferred(card, [...site.address, "cite"]);
    if (address) return parseDisplayedHost(address.textContent ?? "");
    const texts = Array.from(
      card.querySelectorAll("a, div, p, span"),
      (box) => box.textContent?.trim() ?? ""
    );
    const urlText = texts.findLast(
      (text) => /^(?:https?:\/\/\S+|www\.\S+|\S+\.\w+\/\S*|\S+\s*›.*)$/su.test(text) && parseDisplayedHost(text)
    );
    return parseDisplayedHost(urlText ?? "");
  }
  function resolveOpaqueLink(site, link, card) {
    const name = site.address_attribute;
    const declaredUrl = name && scrubUrl(link.closest(`[${CSS.escape(name)}]`)?.getAttribute(name) ?? "");
    if (declaredUrl) return { url: declaredUrl };
    const host = findDisplayedHost(site, card);
    return { url: (host && scrubUrl(`https://${host}`)) ?? "", host_only: true };
  }
  function resolveDestination(site, link, card) {
    if (isAdLink(site, link)) return null;
    const href = unwrapRedirect(site, link.href);
    if (matchesAny(site.opaque_links, href)) return resolveOpaqueLink(site, link, card);
    const url = scrubUrl(href);
    return url ? { url } : null;
  }
  function resolveUnknownRedirects(site, results) {
    if (site.same_host_results) return results;
    const internal = results.filter(({ card, result }) => {
      if (result.host_only) return false;
      const { hostname } = new URL(result.url);
      if (isEngineHost(site, hostname)) return true;
      return isEngineDomain(hostname) && !hostname.endsWith(findDisplayedHost(site, card) ?? hostname);
    });
    if (internal.length * 2 <= results.length) return results;
    return results.map(
      (item) => internal.includes(item) ? { ...item, result: { ...item.result, ...resolveOpaqueLink(site, item.link, item.card) } } : item
    );
  }
  function getOpenedDestination(site, link, entry) {
    if (link === entry.link || link.href === entry.link.href) return entry.result.url || link.origin;
    const destination = resolveDestination(site, link, entry.card);
    if (!destination) return null;
    if (!destination.url) return link.origin;
    const { hostname, pathname } = new URL(destination.url);
    const resultUrl = URL.parse(entry.result.url);
    if (!isEngineDomain(hostname)) return destination.url;
    const isSamePage = !site.same_host_results || pathname === resultUrl?.pathname;
    return hostname === resultUrl?.hostname && isSamePage ? destination.url : null;
  }

  // content/web/reader.js
  var MAX_PAGE_NUMBER = 1e4;
  var MAX_RESULTS = 1e3;
  var MAX_SNIPPET_LENGTH = 300;
  function readSearch(site, route) {
    const searchBox = (
      /** @type {HTMLInputElement | null} */
      queryPreferred(document, site.search_box)
    );
    const query = truncateText(route.query || searchBox?.value || "", MAX_QUERY_LENGTH);
    if (!query) return null;
    const pagerNumber = Number(queryPreferred(document, site.paging?.current ?? [])?.textContent);
    const pageNumber = route.pageIndex ? route.pageIndex + 1 : Math.max(1, Math.floor(pagerNumber) || 1);
    const searchUrl = `${location.origin}${location.pathname}?${site.query[0]}=`;
    return {
      searchUrl,
      page: {
        site: site.id,
        ...route.surface && { surface: route.surface },
        query,
        // The actual URL also contains session and device identifiers, under changing names.
        url: scrubUrl(searchUrl + encodeURIComponent(query)),
        page_number: Math.min(pageNumber, MAX_PAGE_NUMBER)
      }
    };
  }
  function extractText(node, noise) {
    if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
    if (!(node instanceof Element) || node.matches(noise)) return "";
    if (node.localName === "br") return " ";
    const text = Array.from(node.childNodes, (child) => extractText(child, noise)).join("");
    return text;
  }
  function readAriaTitle(link) {
    const label = truncateText(link.getAttribute("aria-label") ?? "", MAX_TITLE_LENGTH);
    return label.replace(/(?:\. |。)[^.。]+[.。]$/, "");
  }
  function findContainers(site) {
    return [...document.querySelectorAll(joinSelectors(site.container))];
  }
  function findMainLinks(site) {
    const [result, exclude] = [joinSelectors(site.result), joinSelectors(site.exclude)];
    const links = findContainers(site).flatMap((container) => [
      .../** @type {NodeListOf<HTMLAnchorElement>} */
      container.querySelectorAll(`a[href]${joinSelectors(site.link)}`)
    ]);
    const organic = [...new Set(links)].filter(
      (link) => link.closest(result) && !link.closest(exclude)
    );
    const byRoot = Map.groupBy(organic, (link) => (
      /** @type {HTMLElement} */
      link.closest(result)
    ));
    const getPriority = (link) => site.link.findIndex((selector) => link.matches(joinSelectors([selector])));
    return Array.from(byRoot, ([root, candidates]) => ({
      root,
      link: candidates.toSorted((a, b) => getPriority(a) - getPriority(b))[0]
    })).slice(0, MAX_RESULTS);
  }
  function findCardElement(site, root, isShared) {
    const [result, container] = [joinSelectors(site.result), joinSelectors(site.container)];
    const isBlank = (element) => !element.querySelector("img, iframe") && !extractText(element, "style, script").trim();
    let card = root;
    for (let box = root.parentElement; box; box = box.parentElement) {
      if (box.matches(container) || isShared(box) || !isParsed(box)) break;
      const others = [...box.children].filter((child) => !child.contains(root));
      const containsExcluded = others.some(
        (other) => other.matches(`${joinSelectors(site.exclude)}, :has(${joinSelectors(site.exclude)})`)
      );
      if (box.matches(result) && !containsExcluded) card = box;
      else if (card.parentElement === box && others.every(isBlank)) card = box;
    }
    return card;
  }
  function readResults(site) {
    const links = findMainLinks(site);
    const resultCounts = /* @__PURE__ */ new Map();
    for (const { link } of links) {
      for (let box = link.parentElement; box; box = box.parentElement) {
        resultCounts.set(box, (resultCounts.get(box) ?? 0) + 1);
      }
    }
    const isShared = (box) => resultCounts.get(box) !== 1;
    const noise = joinSelectors(["style", "script", "svg", ...site.noise]);
    return links.flatMap(({ root, link }) => {
      let exclusiveRoot = root;
      while (exclusiveRoot !== link && isShared(exclusiveRoot))
        exclusiveRoot = /** @type {HTMLElement} */
        [...exclusiveRoot.children].find((child) => child.contains(link));
      const card = findCardElement(site, exclusiveRoot, isShared);
      const target = resolveDestination(site, link, card);
      const titleText = extractText(queryPreferred(link, site.title) ?? link, noise);
      const title = truncateText(titleText, MAX_TITLE_LENGTH) || readAriaTitle(link);
      const summary = queryPreferred(card, site.snippet);
      const snippet = summary ? truncateText(extractText(summary, noise), MAX_SNIPPET_LENGTH) : "";
      return target && title ? [{ card, link, result: { ...target, title, snippet } }] : [];
    });
  }
  function readSignals({ signals }) {
    const names = (
      /** @type {Signal[]} */
      Object.keys(signals)
    );
    return names.filter((name) => document.querySelector(joinSelectors(signals[name] ?? [])));
  }
  function readDeclaredStatus({ challenge, empty }) {
    if (queryPreferred(document, challenge)) return "challenge";
    return queryPreferred(document, empty) ? "empty" : null;
  }

  // content/web/structural/titles.js
  var MAX_LINK_COUNT = 5e3;
  var HEADING = "h1, h2, h3, h4, h5, h6, [role='heading']";
  var PAGE_CHROME = `nav, aside, dialog, [aria-hidden='true'], [role='navigation'], [role='banner'],
  [role='contentinfo'], [role='complementary'], [role='dialog'], [role='menu'], [role='tablist'],
  :is(header, footer):not(main *, li *, article *, section *, [role='main'] *)`;
  var NON_TEXT = "script, style, noscript, svg, button, select";
  function isRendered(element) {
    return element.checkVisibility() || getComputedStyle(element).display === "contents";
  }
  function readTextLines(root) {
    const lines = [];
    const visitElement = (element, parentLine) => {
      const style = getComputedStyle(element);
      if (element.matches(NON_TEXT) || style.display === "none") return;
      const isInline = /^(?:inline|contents)$/.test(style.display) && element.localName !== "cite";
      const line = isInline && parentLine || { element, text: "", fontSize: 0, isBold: false };
      if (line !== parentLine) {
        line.isBold = Number(style.fontWeight) >= 600;
        lines.push(line);
      }
      if (element.localName === "br") line.text += " ";
      for (const child of element.childNodes) {
        if (child instanceof HTMLElement) visitElement(child, line);
        else if (child instanceof Text) {
          line.text += child.data;
          if (/\S/.test(child.data))
            line.fontSize = Math.max(line.fontSize, Number.parseFloat(style.fontSize));
        }
      }
    };
    visitElement(root, null);
    for (const line of lines) line.text = line.text.replace(/\s+/g, " ").trim();
    return lines.filter(({ text }) => text);
  }
  function isAddress({ element, text }) {
    return element.closest("cite") !== null || parseDisplayedHost(text) !== null && /^\S+$|^\S+ ?[›>»]/.test(text);
  }
  function findTitleLine(lines) {
    return lines.toSorted(
      (a, b) => b.fontSize - a.fontSize || Number(isAddress(a)) - Number(isAddress(b)) || Number(b.element.hasAttribute("title")) - Number(a.element.hasAttribute("title")) || b.text.length - a.text.length
    )[0];
  }
  function isSearchLink(site, link) {
    if (link.hostname !== location.hostname) return false;
    const isSamePage = link.pathname === location.pathname && link.search === location.search;
    return isSamePage || Boolean(parseSearchUrl({ ...site, only: {} }, link)?.query);
  }
  function findTitleLinks(site) {
    return [...document.querySelectorAll("a")].slice(0, MAX_LINK_COUNT).flatMap((link) => {
      if (!/^https?:$/.test(link.protocol) || link.closest(PAGE_CHROME)) return [];
      if (!isRendered(link) || isAdLink(site, link)) return [];
      const isInternal = isEngineLink(site, link);
      if (isInternal && isSearchLink(site, link)) return [];
      const innerHeading = (
        /** @type {HTMLElement | null} */
        link.querySelector(HEADING)
      );
      const line = findTitleLine(readTextLines(innerHeading ?? link));
      if (!line) return [];
      const box = line.element.getBoundingClientRect();
      const heading = innerHeading ?? link.closest(HEADING);
      return box.width > 1 && box.height > 1 ? [{ link, line, heading, isInternal, box }] : [];
    });
  }

  // content/web/structural/ads.js
  var AD_LABELS = `ads?|advertisements?|sponsored(?: (?:results?|links?|products?))?|promoted|
  anzeigen?|werbung|gesponsert(?:e ergebnisse)?|annonces?|publicit\xE9|(?:r\xE9sultats )?sponsoris\xE9s?|
  anuncios?|an\xFAncios?|publicidad|(?:resultados )?patrocinados?|annunci(?:o)?|sponsorizzato|
  advertenties?|gesponsord|annons(?:er)?|sponsrad|reklama?|sponsorowane|sponsorlu|iklan|bersponsor|
  \u0440\u0435\u043A\u043B\u0430\u043C\u0430|\u043F\u0440\u043E\u043C\u043E|\u5E7F\u544A|\u5EE3\u544A|\u8D5E\u52A9|\u8D0A\u52A9|\u5E83\u544A|\u30B9\u30DD\u30F3\u30B5\u30FC|\uAD11\uACE0|\uC2A4\uD3F0\uC11C|\u0625\u0639\u0644\u0627\u0646|\u05DE\u05D5\u05D3\u05E2\u05D4|\u05DE\u05DE\u05D5\u05DE\u05DF|\u0935\u093F\u091C\u094D\u091E\u093E\u092A\u0928|\u092A\u094D\u0930\u093E\u092F\u094B\u091C\u093F\u0924`;
  var AD_LABEL = new RegExp(`^(?:${AD_LABELS.replace(/\n\s*/g, "")})\\s*(?:[\xB7\u2022:]|$)`, "iu");
  var AD_TOKEN = /(?:^|[\s_-])(?:ads?|advert|sponsored|promoted)(?:$|[\s_-])/i;
  var MAX_LABEL_LENGTH = 30;
  function hasAdAttribute(element) {
    return [...element.attributes].some(
      ({ name, value }) => /^(?:class|id|aria-label|data-.*)$/.test(name) && (AD_TOKEN.test(name) || (name === "class" || value.length <= MAX_LABEL_LENGTH) && AD_TOKEN.test(value))
    );
  }
  function isWithinSentence(element) {
    const followsText = /\p{L}/u.test(element.previousSibling?.nodeValue ?? "");
    return followsText && getComputedStyle(element).display === "inline";
  }
  function hasAdLabel(card, title) {
    return [...card.querySelectorAll(":not(:has(*), b, em, strong, mark)")].some(
      (leaf) => !title.contains(leaf) && AD_LABEL.test(leaf.textContent?.trim() ?? "") && !isWithinSentence(leaf) && leaf.checkVisibility()
    );
  }
  function startsWithAdLabel(section) {
    return AD_LABEL.test(readTextLines(section)[0]?.text ?? "");
  }

  // content/web/blocks/selectors.js
  function getBlockSelector({ blocks, signals }, kind) {
    return joinSelectors(blocks[kind] ?? signals[
      /** @type {Signal} */
      kind
    ] ?? []);
  }
  function findBlocks(site, kind) {
    const selector = getBlockSelector(site, kind);
    const elements = (
      /** @type {NodeListOf<HTMLElement>} */
      document.querySelectorAll(selector)
    );
    return [...elements].filter((element) => !element.parentElement?.closest(selector));
  }
  var KINDS = ["ai_overview", "answer_box", "questions", "news", "videos", "knowledge_panel"];
  function findEnclosingBlock(site, link) {
    const selectors = KINDS.map((kind) => getBlockSelector(site, kind));
    const element = link.closest(joinSelectors(selectors));
    if (!element) return null;
    return { element, kind: KINDS[selectors.findIndex((selector) => element.matches(selector))] };
  }

  // content/web/blocks/outward-links.js
  var LANDMARKS = "header, footer, nav, [role=banner], [role=contentinfo], [role=navigation]";
  var MAX_LINKS_PER_CARD = 6;
  function findLinkCard(link) {
    const card = link.parentElement?.closest("li") ?? link.parentElement ?? link;
    return [...card.querySelectorAll("a")].every(({ href }) => href === link.href) ? card : link;
  }
  function isIgnoredLink(site, link, block) {
    if (link.relList.contains("sponsored") || link.closest(joinSelectors(site.ignored))) return true;
    const otherSelectors = [LANDMARKS, ...site.ignored.length ? [] : site.exclude];
    if (!block && link.closest(joinSelectors(otherSelectors))) return true;
    const root = block ?? document.body;
    for (let box = link.parentElement; box && box !== root; box = box.parentElement) {
      if (hasAdAttribute(box)) return true;
      const isCard = box.getElementsByTagName("a").length <= MAX_LINKS_PER_CARD;
      if (isCard && hasAdLabel(box, link.querySelector("h2, h3, [role=heading]") ?? link))
        return true;
    }
    return false;
  }
  function readTitle(link) {
    const readText = (element) => truncateText(extractText(element, "style, script, svg"), MAX_TITLE_LENGTH);
    const heading = link.querySelector("h2, h3, [role=heading]");
    return readText(heading ?? link) || readAriaTitle(link) || readText(findLinkCard(link));
  }
  function readOutwardLink(site, link, block) {
    const destination = resolveDestination(site, link, findLinkCard(link));
    if (!destination || destination.url && !isOutwardUrl(site, destination.url)) return null;
    return isIgnoredLink(site, link, block) ? null : { ...destination, title: readTitle(link) };
  }
  var getCitationKey = ({ url, title, host_only }) => host_only ? `${url} ${title}` : url;
  function readSources(site, links, block) {
    const sources = links.flatMap((link) => readOutwardLink(site, link, block) ?? []);
    return Array.from(
      Map.groupBy(sources, getCitationKey).values(),
      (copies) => copies.toSorted((a, b) => (b.title?.length ?? 0) - (a.title?.length ?? 0))[0]
    );
  }
  function readBlockLink(site, link) {
    const block = findEnclosingBlock(site, link);
    const source = readOutwardLink(site, link, block?.element);
    if (!source) return null;
    const siblings = block && !source.host_only ? [...block.element.querySelectorAll("a")] : [];
    const { title = "" } = readSources(site, siblings, block?.element).find(({ url }) => url === source.url) ?? source;
    return { ...source, url: source.url || link.origin, title, block: block?.kind ?? "other" };
  }

  // content/web/blocks/ai-answer.js
  var MAX_CITATIONS = 100;
  var POLL_INTERVAL_MS = 1e3;
  var MIN_ANSWER_HEIGHT = 80;
  function isOnScreen(answer) {
    const { top, bottom, height } = answer.getBoundingClientRect();
    const visibleHeight = Math.min(bottom, innerHeight) - Math.max(top, 0);
    return height >= MIN_ANSWER_HEIGHT && visibleHeight >= Math.min(height / 2, innerHeight / 3);
  }
  function recordAiAnswer(view, site) {
    if (!(site.blocks.ai_overview ?? site.signals.ai_overview)) return {};
    let answers = [];
    const readHrefs = /* @__PURE__ */ new WeakMap();
    const recordedKeys = /* @__PURE__ */ new Set([" "]);
    const readNewCitations = (answer) => {
      const links = [...answer.querySelectorAll("a")].filter(
        (link) => readHrefs.get(link) !== link.href
      );
      for (const link of links) readHrefs.set(link, link.href);
      return readSources(site, links, answer).filter((citation) => {
        const key = getCitationKey(citation);
        if (recordedKeys.has(key) || recordedKeys.size > MAX_CITATIONS) return false;
        recordedKeys.add(key);
        return view.mayRecordResult(citation);
      });
    };
    const readAnswers = () => {
      if (view.endSignal.aborted || view.status !== "results" || !view.isRecordable) return;
      answers = findBlocks(site, "ai_overview");
      const citations = answers.flatMap(readNewCitations);
      if (citations.length) view.recordEvent({ type: "citations", citations });
    };
    view.exposure.isAnswerOnScreen = () => answers.some(isOnScreen);
    const timer = setInterval(() => document.hidden || readAnswers(), POLL_INTERVAL_MS);
    view.endSignal.addEventListener("abort", () => clearInterval(timer));
    return { onListRecorded: () => void setTimeout(readAnswers) };
  }

  // content/web/structural/reader.js
  var COLUMN_TOLERANCE_PX = 48;
  var MAX_CARD_HEIGHT_PX = 800;
  var MAX_EXTRA_DEPTH = 7;
  var MARKUP_DEPTH = 6;
  var MIN_MARKUP_SIMILARITY = 0.5;
  var MIN_SNIPPET_LENGTH = 20;
  var FULL_SNIPPET_LENGTH = 100;
  var MIN_RESULT_COUNT = 2;
  var MIN_UNRELATED_RESULT_COUNT = 6;
  function findMaximum(items, getScore) {
    const scores = items.map(getScore);
    return items[scores.indexOf(Math.max(...scores))];
  }
  function getRoleKey({ link: { parentElement }, heading, isInternal }) {
    const role = heading?.localName ?? `${parentElement?.localName}.${parentElement?.classList[0]}`;
    return [role, isInternal].join();
  }
  function groupTitles(titles) {
    return [...Map.groupBy(titles, getRoleKey).values()].flatMap(
      (group) => [...Map.groupBy(group, ({ line }) => line.fontSize)].filter(([, sameSize]) => sameSize.length >= MIN_RESULT_COUNT).map(([fontSize, sameSize]) => {
        const notSmaller = group.filter(({ line }) => line.fontSize >= fontSize);
        return notSmaller.length <= sameSize.length + 1 ? notSmaller : sameSize;
      })
    );
  }
  function selectColumn(titles) {
    const edge = getComputedStyle(titles[0].link).direction === "rtl" ? "right" : "left";
    const edges = [...new Set(titles.map(({ box }) => Math.round(box[edge])))];
    const selectNear = (x, tolerance) => titles.filter(({ box }) => Math.abs(box[edge] - x) <= tolerance);
    const columnEdge = findMaximum(edges, (x) => selectNear(x, 1).length);
    return selectNear(columnEdge, COLUMN_TOLERANCE_PX);
  }
  function getMarkupTokens({ line }) {
    const tokens = /* @__PURE__ */ new Set();
    let element = line.element;
    for (let depth = 0; element && depth < MARKUP_DEPTH; depth++) {
      tokens.add(`${element.localName}<${element.parentElement?.localName}`);
      for (const name of element.classList) tokens.add(`.${name}`);
      element = element.parentElement;
    }
    return tokens;
  }
  function selectSimilarMarkup(titles) {
    const tokenSets = titles.map(getMarkupTokens);
    const occurrences = Map.groupBy(
      tokenSets.flatMap((tokens) => [...tokens]),
      (token) => token
    );
    const typicalTokens = findMaximum(
      tokenSets,
      (tokens) => [...tokens].reduce((sum, token) => sum + (occurrences.get(token)?.length ?? 0), 0) / tokens.size
    );
    return titles.filter((_, index) => {
      const tokens = tokenSets[index];
      const sharedCount = [...tokens].filter((token) => typicalTokens.has(token)).length;
      return sharedCount >= MIN_MARKUP_SIMILARITY * Math.min(tokens.size, typicalTokens.size);
    });
  }
  function omitNestedTitles(titles) {
    const getDepth = ({ parentElement }) => parentElement ? getDepth(parentElement) + 1 : 0;
    const depths = titles.map(({ link }) => getDepth(link));
    const medianDepth = depths.toSorted((a, b) => a - b)[depths.length - 1 >> 1];
    return titles.filter((_, index) => depths[index] <= medianDepth + MAX_EXTRA_DEPTH);
  }
  function countTitlesByAncestor(titles) {
    const counts = /* @__PURE__ */ new Map();
    for (const { link } of titles) {
      for (let box = link.parentElement; box; box = box.parentElement) {
        counts.set(box, (counts.get(box) ?? 0) + 1);
      }
    }
    return counts;
  }
  function buildListItem(title, titleCounts) {
    let card = title.link;
    for (let box = card.parentElement; box && titleCounts.get(box) === 1; box = box.parentElement) {
      if (box.offsetHeight > MAX_CARD_HEIGHT_PX && card.offsetHeight > 2 * title.box.height) break;
      card = box;
    }
    const lines = readTextLines(card);
    let row = card.matches("tr, dt") ? card.nextElementSibling : null;
    for (; row instanceof HTMLElement && !titleCounts.has(row); row = row.nextElementSibling) {
      lines.push(...readTextLines(row));
    }
    const bodyTexts = lines.filter((line) => !isAddress(line) && !line.element.contains(title.line.element)).map(({ text }) => text);
    const snippet = findMaximum(bodyTexts, (text) => text.length) ?? "";
    return { ...title, card, lines, snippet };
  }
  function isAd({ card, link, line }, titleCounts, listLength) {
    if (link.relList.contains("sponsored") || hasAdLabel(card, line.element)) return true;
    for (let box = link.parentElement; box; box = box.parentElement) {
      const titleCount = titleCounts.get(box) ?? 0;
      if (titleCount > 1 && titleCount * 2 > listLength) break;
      if (hasAdAttribute(box) || titleCount > 1 && startsWithAdLabel(box)) return true;
    }
    return false;
  }
  function buildList(titles) {
    const members = omitNestedTitles(selectSimilarMarkup(selectColumn(titles))).filter(({ link }, index, all) => link.href !== all[index - 1]?.link.href).slice(0, MAX_RESULTS);
    const titleCounts = countTitlesByAncestor(members);
    return members.map((title) => buildListItem(title, titleCounts)).filter((item) => !isAd(item, titleCounts, members.length));
  }
  function scoreItem({ heading, line, lines, snippet }) {
    const snippetSize = lines.find(({ text }) => text === snippet)?.fontSize ?? line.fontSize;
    const prominence = 1 + Number(heading !== null) + Number(line.fontSize > snippetSize || line.isBold);
    const completeness = Math.min(1, snippet.length / FULL_SNIPPET_LENGTH);
    const titleQuality = isAddress(line) ? 0.3 : Math.min(1, 0.4 + line.text.length / 40);
    return prominence ** 2 * completeness * titleQuality;
  }
  function isResultList(site, items, query) {
    const described = items.filter(({ snippet }) => snippet.length >= MIN_SNIPPET_LENGTH);
    if (described.length < Math.max(MIN_RESULT_COUNT, items.length / 2)) return false;
    if (items[0].isInternal && !site.same_host_results) {
      const redirectCount = items.filter(({ card }) => findDisplayedHost(site, card)).length;
      if (redirectCount * 2 < items.length) return false;
    }
    if (described.length >= MIN_UNRELATED_RESULT_COUNT) return true;
    const text = items.flatMap(({ lines }) => lines.map((line) => line.text.toLowerCase())).join(" ");
    const segments = new Intl.Segmenter(void 0, { granularity: "word" }).segment(query);
    const terms = [...segments].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
    const matchCount = terms.filter((term) => text.includes(term.toLowerCase())).length;
    return matchCount * 2 >= terms.length;
  }
  function getTitle({ heading, line, lines, link }) {
    const isTitle = (other) => !other.element.contains(link) && other.fontSize > line.fontSize * 1.1;
    return (!heading && lines.find(isTitle) || line).text;
  }
  function readStructuralResults(site, query) {
    const lists = groupTitles(findTitleLinks(site)).map(buildList).filter((items) => isResultList(site, items, query));
    const bestList = findMaximum(
      lists,
      (items) => items.reduce((sum, item) => sum + scoreItem(item), 0)
    );
    return (bestList ?? []).flatMap((item) => {
      const { card, link } = item;
      const target = resolveDestination(site, link, card);
      const title = truncateText(getTitle(item), MAX_TITLE_LENGTH);
      const snippet = truncateText(item.snippet, MAX_SNIPPET_LENGTH);
      return target ? [{ card, link, result: { ...target, title, snippet } }] : [];
    });
  }

  // content/web/reader-selector.js
  var FALLBACK_DELAY_MS = 500;
  var STRUCTURAL_DELAY_MS = 100;
  var MAX_CPU_FRACTION = 0.1;
  var MAX_PARTIAL_RESULT_COUNT = 5;
  var getMinFullCount = (count) => Math.max(2 * count + 1, count + 3);
  var getLinkShape = (link) => [link.parentElement?.localName, link.querySelector("h2, h3")?.localName].join();
  function mayBePartial(site, results) {
    if (results.length > MAX_PARTIAL_RESULT_COUNT || !findContainers(site).every(isParsed))
      return false;
    const shapes = new Set(results.map(({ link }) => getLinkShape(link)));
    const exclude = joinSelectors([...site.exclude, "nav", "header", "footer"]);
    const similarLinks = [...document.links].filter(
      (link) => shapes.has(getLinkShape(link)) && !link.closest(exclude) && !results.some(({ card }) => card.contains(link))
    );
    return results.length + similarLinks.length >= getMinFullCount(results.length);
  }
  var ReaderSelector = class {
    /** @type {ReaderName} The reader of the latest results. */
    reader = "rules";
    /** @type {ExtractedResult[]} */
    #structuralResults = [];
    /** @type {Element | undefined} The selectors' first link when the structural reader last ran. */
    #comparedLink;
    #isReadDue = false;
    #readTimer = 0;
    #readDurationMs = 0;
    #site;
    #requestScan;
    /** @param {Site} site @param {() => void} requestScan */
    constructor(site, requestScan) {
      this.#site = site;
      this.#requestScan = requestScan;
    }
    /** @param {() => string | undefined} getQuery Returns the submitted query, if there is one. */
    readResults(getQuery) {
      const site = this.#site;
      const ruleResults = readResults(site);
      const structuralResults = this.#readStructuralResults(ruleResults, getQuery);
      const useStructural = structuralResults.length >= (ruleResults.length ? getMinFullCount(ruleResults.length) : 1);
      if (!useStructural) this.reader = "rules";
      else this.reader = site.link.length ? "fallback" : "structural";
      return resolveUnknownRedirects(site, useStructural ? structuralResults : ruleResults);
    }
    /** Requests a scan that runs the structural reader, unless one is already scheduled. */
    scheduleStructuralRead() {
      const minDelayMs = this.#site.link.length ? FALLBACK_DELAY_MS : STRUCTURAL_DELAY_MS;
      this.#readTimer ||= setTimeout(
        () => {
          this.#readTimer = 0;
          this.#isReadDue = true;
          this.#requestScan();
        },
        Math.max(minDelayMs, this.#readDurationMs / MAX_CPU_FRACTION)
      );
    }
    /** @param {ExtractedResult[]} ruleResults @param {() => string | undefined} getQuery */
    #readStructuralResults(ruleResults, getQuery) {
      const site = this.#site;
      const isReadDue = this.#isReadDue;
      this.#isReadDue = false;
      const isNeeded = ruleResults.length ? mayBePartial(site, ruleResults) : document.readyState !== "loading" && !readDeclaredStatus(site);
      const query = isNeeded && site.surface !== "ai_mode" && getQuery();
      if (!query) {
        clearTimeout(this.#readTimer);
        this.#readTimer = 0;
        return [];
      }
      const firstLink = ruleResults[0]?.link;
      if (isReadDue || firstLink && firstLink !== this.#comparedLink) {
        const startTime = performance.now();
        this.#structuralResults = readStructuralResults(site, query);
        this.#readDurationMs = performance.now() - startTime;
        this.#comparedLink = firstLink;
      } else {
        this.scheduleStructuralRead();
      }
      const results = this.#structuralResults;
      return results.every(({ link }) => link.isConnected) ? results : [];
    }
  };

  // content/web/scrubbed-copy.js
  function saveScrubbedCopy() {
    const REMOVED_ELEMENTS = `script, noscript, template, style, link, meta, base, iframe, object,
    embed, svg, img, picture, video, audio, canvas, input[type="hidden"],
    header:not(main *, li *, article *), footer, [role="banner"], [role="contentinfo"],
    #gb, #footcnt`;
    const KEPT_ATTRIBUTE = /^(?:id|class|role|name|type|lang|dir|hidden|tpl|aria-level|data-.*)$/;
    const PLAIN_VALUE = /^[\w -]{0,24}$/;
    const EMAIL = /[\w.+-]{1,64}@[\w-]+\.[\w.-]+/g;
    const scrubLink = (href) => {
      const url = URL.parse(scrubUrl(URL.parse(href, location.href)?.href ?? "") ?? "");
      if (!url) return "#";
      const names = [...url.searchParams.keys()].map((name) => `${encodeURIComponent(name)}=`);
      return url.origin + url.pathname.replace(EMAIL, "") + (names.length ? `?${names.join("&")}` : "");
    };
    const copy = document.implementation.createHTMLDocument();
    const body = copy.importNode(document.body, true);
    for (const element of body.querySelectorAll(REMOVED_ELEMENTS)) element.remove();
    for (const element of [body, ...body.querySelectorAll("*")]) {
      for (const { name, value } of [...element.attributes]) {
        const isPlain = name === "class" || PLAIN_VALUE.test(value);
        if (name === "href") element.setAttribute(name, scrubLink(value));
        else if (!KEPT_ATTRIBUTE.test(name)) element.removeAttribute(name);
        else if (!isPlain || name.startsWith("data-") && /\d{6}/.test(value))
          element.setAttribute(name, "");
      }
      for (const child of [...element.childNodes]) {
        if (child.nodeType === Node.COMMENT_NODE) child.remove();
        else if (child.nodeValue) {
          child.nodeValue = looksSecret(child.nodeValue) ? "" : child.nodeValue.replace(EMAIL, "\u2026");
        }
      }
    }
    const html = `<!doctype html>
<meta charset="utf-8">
${body.outerHTML}
`;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
    link.download = `${location.hostname}-${(/* @__PURE__ */ new Date()).toISOString().slice(0, 10)}.html`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 1e4);
  }

  // content/web/suggestions.js
  var MAX_SUGGESTIONS = 32;
  function readQuery(site, element) {
    const parameters = new URLSearchParams(element.closest("a")?.search);
    const linkedQuery = site.query.map((name) => parameters.get(name)).find(Boolean);
    const text = linkedQuery ?? extractText(element, "style, script, svg");
    return truncateText(text.replaceAll("\u200B", ""), MAX_QUERY_LENGTH);
  }
  function readSuggestions(site) {
    const questionSelector = joinSelectors(site.related_questions);
    const selector = joinSelectors([...site.related_searches, ...site.related_questions]);
    return Array.from(document.querySelectorAll(selector), (element) => ({
      query: readQuery(site, element),
      kind: element.matches(questionSelector) ? "question" : "related"
    }));
  }
  function recordSuggestions(view, site) {
    const knownQueries = /* @__PURE__ */ new Set(["", view.options.page.query]);
    const recordNewSuggestions = () => {
      if (view.endSignal.aborted || view.status !== "results") return;
      const suggestions = readSuggestions(site).filter(({ query }) => {
        if (knownQueries.has(query) || knownQueries.size - 2 >= MAX_SUGGESTIONS) return false;
        knownQueries.add(query);
        return mayRecord(background.status?.settings, { query });
      });
      if (suggestions.length) view.recordEvent({ type: "suggestions", suggestions });
    };
    const scheduleRead = () => void setTimeout(recordNewSuggestions);
    addEventListener("DOMContentLoaded", scheduleRead, { signal: view.endSignal });
    return { onListRecorded: scheduleRead };
  }

  // content/web/adapter.js
  var STREAM_TIMEOUT_MS = 700;
  var SearchEngineAdapter = class {
    loadTimeoutMs = 3e3;
    timeoutStartsAtLoad = true;
    observedAttributes = ["href"];
    scansPerFrame = false;
    /** Set by the entry point. */
    requestScan = () => {
    };
    /** @type {Element[]} */
    #containers = [];
    /** The joined result URLs of the latest scan. */
    #signature = "";
    /** @type {string | null} The signature of an ended view's list, until the site replaces it. */
    #staleSignature = null;
    /** @type {{reader: ReaderName} | null} Once a view is read structurally, it stays so. */
    #viewState = null;
    #readerSelector;
    #baseRules;
    /** @param {Site} site */
    constructor(site) {
      this.#baseRules = site;
      this.site = getSurfaceRules(site, parseSearchUrl(site, location)?.surface);
      this.#readerSelector = new ReaderSelector(this.site, () => this.requestScan());
    }
    getRoute() {
      const route = parseSearchUrl(this.#baseRules, location);
      if (route && route.surface !== this.site.surface) {
        this.site = getSurfaceRules(this.#baseRules, route.surface);
        this.#readerSelector = new ReaderSelector(this.site, () => this.requestScan());
      }
      return route;
    }
    /** @param {MutationRecord[]} records @param {boolean} isPending */
    shouldScan(records, isPending) {
      if (!isPending && this.#viewState && this.#viewState.reader !== "rules") {
        this.#readerSelector.scheduleStructuralRead();
        return false;
      }
      const previous = this.#containers;
      return isPending || records.some(({ target }) => previous.some((container) => container.contains(target))) || findContainers(this.site).some((container) => !previous.includes(container));
    }
    /** @param {SearchRoute} route */
    extractResults(route) {
      this.#containers = findContainers(this.site);
      const results = this.#readerSelector.readResults(
        () => this.#isSubmitted(route) ? readSearch(this.site, route)?.page.query : void 0
      );
      if (this.#viewState?.reader === "rules") this.#viewState.reader = this.#readerSelector.reader;
      return results;
    }
    extractSignals() {
      return readSignals(this.site);
    }
    /** @param {ExtractedResult[]} results @param {ScanState} state */
    isStale(results, { timedOut }) {
      this.#signature = results.map(({ result }) => result.url || result.title).join();
      const isStale = this.#signature === this.#staleSignature;
      if (!isStale || timedOut) this.#staleSignature = null;
      return isStale;
    }
    /** @param {SearchRoute} route @param {ScanState} state */
    getEmptyStatus(route, { timedOut }) {
      if (route.surface === "ai_mode" && findBlocks(this.site, "ai_overview").length)
        return "results";
      if (document.readyState === "loading") return null;
      const timeoutStatus = this.site.link.length ? "unreadable" : "empty";
      return readDeclaredStatus(this.site) ?? (timedOut && this.#isSubmitted(route) ? timeoutStatus : null);
    }
    /** @param {ScanState} state */
    getReadDelay({ forced }) {
      return forced || this.#containers.every(isParsed) ? 0 : STREAM_TIMEOUT_MS;
    }
    /** @param {SearchRoute} route @returns {ViewOptions | null} */
    getViewOptions(route) {
      const { site } = this;
      const search = readSearch(site, route);
      if (!search) return null;
      const state = { reader: this.#readerSelector.reader };
      this.#viewState = state;
      return {
        ...search,
        get reorder() {
          return state.reader === "rules" ? site.reorder : "offer";
        },
        getListFields: () => ({ reader: state.reader }),
        snapshotKey: JSON.stringify(search.page),
        features: [
          ...COMMON_FEATURES,
          (view) => recordSuggestions(view, site),
          (view) => recordAiAnswer(view, site)
        ],
        getDestination: (link, entry) => getOpenedDestination(site, link, entry),
        readBlockLink: (link) => readBlockLink(site, link),
        saveCopy: saveScrubbedCopy
      };
    }
    /** @param {PageView | null} view */
    onListEnd(view) {
      if (view) this.#staleSignature = this.#signature;
      this.#viewState = null;
    }
    /** A home page also has a filled search box, while the user is typing. @param {SearchRoute} route */
    #isSubmitted({ query }) {
      return query || queryPreferred(document, this.site.search_box)?.matches(":not(:focus)");
    }
  };

  // content/web/blocks/block-collapser.js
  var ATTRIBUTE = "data-berrypick-folded";
  var FOLDED = `[${ATTRIBUTE}]`;
  var LABELS = {
    ai_overview: "Show AI answer",
    questions: "Show related questions",
    news: "Show news",
    videos: "Show videos"
  };
  var STYLES = `
${FOLDED} {
  display: block !important; height: auto !important; min-height: 0 !important;
  width: fit-content !important; min-width: 0 !important; margin-block: 8px 20px !important;
  padding: 0 !important; border: 0 !important; background: none !important;
  font-size: 0 !important; cursor: pointer !important;
}
${FOLDED} > *, ${FOLDED}::after { display: none !important }
${FOLDED}::before {
  all: unset !important; content: attr(${ATTRIBUTE}) !important; display: block !important;
  padding: 6px 14px !important; border: 1px solid #8886 !important; border-radius: 17px !important;
  font: 14px / 20px system-ui, sans-serif !important;
}
${FOLDED}:hover::before { background: #8882 !important }`;
  var getLastDescendant = (element) => element.lastElementChild ? getLastDescendant(element.lastElementChild) : element;
  var BlockCollapser = class {
    /** @type {Block[]} */
    #kinds = [];
    /** @type {WeakSet<Element>} */
    #decidedBlocks = /* @__PURE__ */ new WeakSet();
    /** @type {Map<Element, {kind: Block, attributes: [string, string | null][]}>} */
    #foldedBlocks = /* @__PURE__ */ new Map();
    /** @type {Node[]} The nodes added since the last frame. */
    #unpaintedNodes = [];
    /** @type {Element | null} The end of the document at the last frame, while it streams in. */
    #lastPaintedElement = null;
    #style = Object.assign(document.createElement("style"), { textContent: STYLES });
    #observer = new MutationObserver((records) => this.#handleMutations(records));
    #getSite;
    #onUnfold;
    /** @param {() => Site} getSite @param {(kind: Block) => void} onUnfold */
    constructor(getSite, onUnfold) {
      this.#getSite = getSite;
      this.#onUnfold = onUnfold;
      for (const type of ["click", "keydown"]) {
        addEventListener(type, (event) => this.#handleActivation(event), true);
      }
    }
    /** Folds the unseen blocks of `kinds`, now and as they appear. @param {Block[]} kinds */
    foldBlocks(kinds) {
      this.#kinds = kinds;
      if (!kinds.length) return this.#observer.disconnect();
      this.#observer.observe(document, { childList: true, subtree: true });
      this.#foldNewBlocks();
    }
    /** @param {MutationRecord[]} records */
    #handleMutations(records) {
      if (!this.#unpaintedNodes.length) {
        requestAnimationFrame(() => {
          this.#unpaintedNodes = [];
          const isStreaming = document.readyState === "loading" && document.body;
          this.#lastPaintedElement = isStreaming ? getLastDescendant(document.body) : null;
        });
      }
      for (const { addedNodes } of records) {
        for (const node of addedNodes) this.#unpaintedNodes.push(node);
      }
      this.#foldNewBlocks();
    }
    /** Whether folding `block` moves nothing that is on screen. @param {Element} block */
    #isUnseen(block) {
      return !performance.getEntriesByName("first-contentful-paint").length || this.#unpaintedNodes.some((node) => node.contains(block)) || block.contains(this.#lastPaintedElement) && !this.#lastPaintedElement?.textContent || block.getBoundingClientRect().top >= innerHeight;
    }
    #foldNewBlocks() {
      const site = this.#getSite();
      for (const kind of this.#kinds) {
        for (const block of findBlocks(site, kind)) {
          if (this.#decidedBlocks.has(block)) continue;
          this.#decidedBlocks.add(block);
          if (this.#isUnseen(block)) this.#foldBlock(block, kind);
        }
      }
      const [result, link, exclude] = [site.result, site.link, site.exclude].map(joinSelectors);
      const resultLink = `${result} a${link}:not(${exclude} *)`;
      for (const block of this.#foldedBlocks.keys()) {
        if (!block.isConnected || block.querySelector(resultLink)) this.#unfoldBlock(block);
      }
    }
    /** @param {Element} block @param {Block} kind */
    #foldBlock(block, kind) {
      const label = LABELS[kind] ?? "Show";
      const values = { [ATTRIBUTE]: label, role: "button", tabindex: "0", "aria-label": label };
      this.#foldedBlocks.set(block, {
        kind,
        attributes: Object.keys(values).map((name) => [name, block.getAttribute(name)])
      });
      for (const [name, value] of Object.entries(values)) block.setAttribute(name, value);
      if (!this.#style.isConnected) document.head.append(this.#style);
    }
    /** @param {Event} event */
    #handleActivation(event) {
      const block = (
        /** @type {Element} */
        event.target
      );
      const folded = this.#foldedBlocks.get(block);
      if (!folded || event instanceof KeyboardEvent && !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.#unfoldBlock(block);
      this.#onUnfold(folded.kind);
    }
    /** @param {Element} block */
    #unfoldBlock(block) {
      for (const [name, value] of this.#foldedBlocks.get(block)?.attributes ?? []) {
        if (value !== null) block.setAttribute(name, value);
        else if (name === "tabindex") block.setAttribute(name, "-1");
        else block.removeAttribute(name);
      }
      this.#foldedBlocks.delete(block);
    }
  };

  // content/web/blocks/folding.js
  function registerFolding(controller, getSite, isHistoryTraversal) {
    let collapser = null;
    let foldedKinds = [];
    const getStateKey = () => `folded ${getSite().id} ${JSON.stringify(controller.route)}`;
    const saveKinds = (kinds) => {
      foldedKinds = kinds;
      background.sendMessage({ kind: "remember", key: getStateKey(), value: kinds });
    };
    const foldKinds = (kinds) => {
      if (!kinds.length && !collapser) return;
      collapser ??= new BlockCollapser(
        getSite,
        (unfolded) => saveKinds(foldedKinds.filter((kind) => kind !== unfolded))
      );
      collapser.foldBlocks(kinds);
      if (kinds.length) saveKinds(kinds);
    };
    controller.onHintLoad = (hint) => foldKinds(hint.folded_blocks ?? []);
    if (!isHistoryTraversal) return;
    statusLoaded.then(async () => {
      const { fold_ai_answers, fold_other_blocks } = background.status?.settings ?? {};
      if ([fold_ai_answers, fold_other_blocks].every((mode) => !mode || mode === "never")) return;
      foldKinds(await background.sendMessage({ kind: "recall", key: getStateKey() }) ?? []);
    });
  }

  // content/web/main.js
  runOnSearchSite((site) => {
    runWhenActivated(() => {
      const [timing] = (
        /** @type {PerformanceNavigationTiming[]} */
        performance.getEntriesByType("navigation")
      );
      const adapter = new SearchEngineAdapter(site);
      const controller = new NavigationController(adapter, createSearchProbe(adapter.site));
      adapter.requestScan = () => controller.requestScan();
      const isHistoryTraversal = timing?.type === "back_forward";
      registerFolding(controller, () => adapter.site, isHistoryTraversal);
      controller.start(isHistoryTraversal);
    });
    background.addListener((message) => {
      if (message.kind === "save-fixture") saveScrubbedCopy();
    });
  });
})();
