const refreshMilliseconds = 2000;
const patienceMilliseconds = 8000;
const tones = {mining: "good", failed: "bad", waiting_to_retry: "bad", standby: "", disabled: "", unknown: ""};

const byId = id => document.getElementById(id);

// Strings become text nodes, so nothing that a pool sends can become markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// Changes only what differs, so that selected text stays selected.
function update(parent, children) {
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    if (!old) {
      parent.append(child);
    } else if (old.nodeName !== child.nodeName) {
      old.replaceWith(child);
    } else if (old.nodeType === Node.TEXT_NODE) {
      if (old.data !== child.data) old.data = child.data;
    } else {
      old.className = child.className;
      update(old, [...child.childNodes]);
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

const unknown = () => element("span", "unknown", "unknown");
const count = value => value.toLocaleString("en");
const measure = (value, unit) => value === null ? unknown() : `${Math.round(value)} ${unit}`;
const difficulty = value => !value ? "–" : value < 0.01 ? value.toExponential(1)
  : value.toLocaleString("en", {maximumSignificantDigits: 4, notation: "compact"});
const alarming = value => element("span", value ? "bad" : "", count(value));
const badge = state => element("span", `badge ${tones[state] ?? "warn"}`, state.replaceAll("_", " "));
const quiet = (...parts) => element("p", "quiet", parts.filter(Boolean).join(" · "));
const note = (tone, text) => text ? element("p", `note ${tone}`, text) : "";
const interval = seconds => seconds === null ? unknown() : seconds < 1 ? "under 1 s" : duration(seconds);

function scaled(value, unit) {
  const {divisor, prefix} = prefixFor(value);
  return [(value / divisor).toFixed(2), prefix + unit];
}

const efficiency = value => value === null ? unknown() : scaled(value, "H/J").join(" ");
const figure = (value, unit = "") => element("p", "figure", value, " ", element("small", "", unit));
const rate = value => value === null ? figure(unknown()) : figure(...scaled(value, "H/s"));

function facts(entries) {
  return element("dl", "facts", ...Object.entries(entries).map(([name, value]) =>
    element("div", "", element("dt", "", name), element("dd", "", value))));
}

function currentPool(status) {
  const pool = status.pools[status.current_pool];
  if (!pool) return [];
  const first = status.pools.find(other => other.state !== "disabled") ?? pool;
  return [
    element("div", "heading", element("h2", "", `Pool: ${pool.name}`), badge(pool.state)),
    note("warn", first !== pool && `In place of ${first.name}${first.trouble ? `: ${first.trouble}` : ""}`),
    element("p", status.seconds_per_share > 3600 ? "note warn" : "quiet", "Expected time to a share: ",
      interval(status.seconds_per_share), " · to a block: ", interval(status.seconds_per_block)),
  ].filter(Boolean);
}

function headline(status) {
  const tile = (title, value, text) => element("div", "panel", quiet(title), value, element("p", "quiet", text));
  const {accepted, rejected} = status.shares;
  const {cards} = status;
  const mining = cards.filter(card => card.state === "mining").length;
  const metered = cards.filter(card => card.watts !== null);
  const watts = metered.reduce((sum, card) => sum + card.watts, 0);
  return [
    tile("Hash rate", rate(status.hash_rate), status.silence ? "" : `${mining} of ${cards.length} mining`),
    tile("Credited by the pool", rate(status.credited_rate), "from recent shares"),
    tile("Shares", figure(count(accepted), "accepted"),
      rejected ? `${count(rejected)} rejected (${(100 * rejected / (accepted + rejected)).toFixed(1)}%)` : "none rejected"),
    metered.length === 0 ? tile("Power", figure(unknown()), status.silence ? "" : "no reading from the driver")
      : tile("Power", figure(count(Math.round(watts)), "W"), metered.length === cards.length
        ? efficiency(status.hashes_per_joule) : `read from ${metered.length} of ${cards.length} cards`),
  ];
}

function cardPanel(card) {
  const isGpu = card.index !== null;
  const sensors = {
    "Temperature": measure(card.celsius, "°C"),
    "Fan": measure(card.fan_percent, "%"),
    "Power": measure(card.watts, "W"),
    "Efficiency": efficiency(card.hashes_per_joule),
    "Core": measure(card.core_mhz, "MHz"),
    "Memory": measure(card.memory_mhz, "MHz"),
  };
  return element("article", "panel",
    element("div", "heading", element("h3", "", card.name), badge(card.state)),
    quiet(isGpu && `GPU #${card.index}`, card.pci_address),
    rate(card.hash_rate),
    facts({
      ...isGpu && sensors,
      "Accepted": count(card.accepted),
      "Rejected": alarming(card.rejected),
      "Wrong results": alarming(card.wrong_results),
      "Error rate": `${(100 * card.error_rate).toFixed(2)}%`,
      "Faults": alarming(card.faults),
    }),
    note("bad", card.trouble),
    note("warn", card.throttled_by?.length && `Throttled by ${card.throttled_by.join(", ").replaceAll("_", " ")}`),
    note("warn", card.faults && `Last fault ${duration(card.seconds_since_fault)} ago: ${card.last_fault}`));
}

function reasonRows(shares) {
  return Object.entries(shares.reject_reasons).sort((one, other) => other[1] - one[1]).map(([reason, times]) =>
    element("div", "reason heading", element("span", "", reason || "no reason given"), alarming(times)));
}

function poolRow(pool) {
  const answered = pool.shares.accepted + pool.shares.rejected;
  const used = pool.state === "mining" || answered + pool.disconnects > 0;
  return element("div", "pool",
    element("div", "heading", element("h3", "", pool.name), badge(pool.state)),
    quiet(pool.url, pool.user),
    note("bad", pool.trouble),
    !used ? "" : facts({
      "Accepted": count(pool.shares.accepted),
      "Rejected": alarming(pool.shares.rejected),
      "Last accepted": pool.seconds_since_share === null ? "–" : `${duration(pool.seconds_since_share)} ago`,
      "Difficulty": difficulty(pool.difficulty),
      "Block": pool.height === null ? "–" : count(pool.height),
      "Round trip": answered ? measure(pool.round_trip_ms, "ms") : "–",
      "Disconnects": count(pool.disconnects),
    }),
    ...reasonRows(pool.shares));
}

function shareFacts(shares) {
  return facts({
    "Accepted": count(shares.accepted),
    "Rejected": alarming(shares.rejected),
    "Unanswered": alarming(shares.unanswered),
    "Stale": count(shares.stale),
    "Blocks": count(shares.blocks),
    "Best share": difficulty(shares.best_difficulty),
  });
}

// What still holds of a status after this many seconds without an answer: its counts, and what has happened.
function aged(status, silence) {
  const older = seconds => seconds === null ? null : seconds + silence;
  const unknowns = (...keys) => Object.fromEntries(keys.map(key => [key, null]));
  return {
    ...status,
    ...unknowns("hash_rate", "credited_rate", "seconds_per_share", "seconds_per_block"),
    silence,
    cards: status.cards.map(card => ({
      ...card,
      ...unknowns("hash_rate", "celsius", "fan_percent", "watts", "hashes_per_joule", "core_mhz", "memory_mhz",
        "trouble", "throttled_by"),
      state: "unknown",
      seconds_since_fault: older(card.seconds_since_fault),
    })),
    pools: status.pools.map(pool => ({
      ...pool,
      state: pool.state === "disabled" ? pool.state : "unknown",
      seconds_since_share: older(pool.seconds_since_share),
    })),
  };
}

function showHealth(text, tone, title) {
  if (byId("health").textContent !== text) byId("health").textContent = text;
  byId("health").className = `badge ${tone}`;
  document.title = `${title} · lodeminer`;
}

function render(status) {
  const silence = status.silence ?? 0;
  update(byId("about"), [quiet(status.algorithm, !silence && `up ${duration(status.uptime_seconds)}`,
    status.restarts && `restarts: ${status.restarts}`, `version ${status.version}`)]);
  update(byId("current"), currentPool(status));
  update(byId("headline"), headline(status));
  update(byId("cards"), status.cards.map(cardPanel));
  update(byId("pools"), status.pools.map(poolRow));
  update(byId("shares"), [shareFacts(status.shares)]);
  const faultAges = status.cards.filter(card => card.faults).map(card => card.seconds_since_fault - silence);
  window.onresize = () => drawChart(byId("chart"), status.history, faultAges, silence);
  window.onresize();
}

// Null for anything but the miner's own answer, such as a gateway's error.
async function fetchStatus() {
  try {
    const response = await fetch("status", {signal: AbortSignal.timeout(patienceMilliseconds)});
    const status = await response.json();
    return response.ok && Array.isArray(status.cards) ? status : null;
  } catch {
    return null;
  }
}

async function refresh(last) {
  const status = await fetchStatus();
  const latest = status ? {status, time: Date.now()} : last;
  setTimeout(refresh, refreshMilliseconds, latest);
  document.body.classList.toggle("offline", !status);
  if (status) {
    const [text, tone] = status.health === "ok" ? ["mining", "good"] : [status.health, status.earning ? "warn" : "bad"];
    showHealth(text, tone, scaled(status.hash_rate, "H/s").join(" "));
    render(status);
  } else if (last) {
    const silence = (Date.now() - last.time) / 1000;
    showHealth(`the miner does not answer · last seen ${duration(silence)} ago`, "bad", "offline");
    render(aged(last.status, silence));
  } else {
    showHealth("the miner does not answer", "bad", "offline");
  }
}

refresh(null);
