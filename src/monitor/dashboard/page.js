const refreshMilliseconds = 2000;
const patienceMilliseconds = 8000;
const tones = {mining: "good", failed: "bad", waiting_to_retry: "bad", standby: "", disabled: ""};

const byId = id => document.getElementById(id);

// Strings become text nodes, so nothing that a pool sends can become markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const unknown = () => element("span", "unknown", "unknown");
const count = value => value.toLocaleString("en");
const measure = (value, unit) => value === null ? unknown() : `${Math.round(value)} ${unit}`;
const difficulty = value => !value ? "–" : value < 0.01 ? value.toExponential(1)
  : value.toLocaleString("en", {maximumSignificantDigits: 4, notation: "compact"});
const alarming = value => element("span", value ? "bad" : "", count(value));
const badge = state => element("span", `badge ${tones[state] ?? "warn"}`, state.replaceAll("_", " "));
const quiet = (...parts) => element("p", "quiet", parts.filter(Boolean).join(" · "));

function scaled(value, unit) {
  const {divisor, prefix} = prefixFor(value);
  return [(value / divisor).toFixed(2), prefix + unit];
}

const efficiency = value => value === null ? unknown() : scaled(value, "H/J").join(" ");
const figure = (value, unit = "") => element("p", "figure", value, " ", element("small", "", unit));

function facts(entries) {
  return element("dl", "facts", ...Object.entries(entries).map(([name, value]) =>
    element("div", "", element("dt", "", name), element("dd", "", value))));
}

function headline(status) {
  const tile = (title, value, note) => element("div", "panel", quiet(title), value, element("p", "quiet", note));
  const {accepted, rejected} = status.shares;
  const mining = status.cards.filter(card => card.state === "mining").length;
  return [
    tile("Hash rate", figure(...scaled(status.hash_rate, "H/s")), `${mining} of ${status.cards.length} mining`),
    tile("Credited by the pool", figure(...scaled(status.credited_rate, "H/s")), "from recent shares"),
    tile("Shares", figure(count(accepted), "accepted"),
      rejected ? `${count(rejected)} rejected (${(100 * rejected / (accepted + rejected)).toFixed(1)}%)` : "none rejected"),
    status.watts === null ? tile("Power", figure(unknown()), "no reading from the driver")
      : tile("Power", figure(count(Math.round(status.watts)), "W"), efficiency(status.hashes_per_joule)),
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
    figure(...scaled(card.hash_rate, "H/s")),
    facts({
      ...isGpu && sensors,
      "Solutions": count(card.solutions),
      "Wrong results": alarming(card.wrong_results),
      "Error rate": `${(100 * card.error_rate).toFixed(2)}%`,
    }));
}

function poolRow(pool) {
  const used = pool.state === "mining" || pool.shares.accepted + pool.shares.rejected + pool.disconnects > 0;
  const hasShare = pool.seconds_since_share !== null;
  return element("div", "pool",
    element("div", "heading", element("h3", "", pool.name), badge(pool.state)),
    quiet(pool.url, pool.user),
    pool.trouble ? element("p", "bad", pool.trouble) : "",
    !used ? "" : facts({
      "Difficulty": difficulty(pool.difficulty),
      "Block": pool.height === null ? "–" : count(pool.height),
      "Last share": hasShare ? `${duration(pool.seconds_since_share)} ago` : "–",
      "Round trip": hasShare ? measure(pool.round_trip_ms, "ms") : "–",
      "Disconnects": count(pool.disconnects),
    }));
}

function shareRows(shares) {
  const reasons = Object.entries(shares.reject_reasons).sort((one, other) => other[1] - one[1]);
  return [
    facts({
      "Accepted": count(shares.accepted),
      "Rejected": alarming(shares.rejected),
      "Unanswered": alarming(shares.unanswered),
      "Stale": count(shares.stale),
      "Blocks": count(shares.blocks),
      "Best share": difficulty(shares.best_difficulty),
    }),
    ...reasons.map(([reason, times]) =>
      element("div", "reason heading", element("span", "", reason || "no reason given"), alarming(times))),
  ];
}

function showHealth(text, tone) {
  if (byId("health").textContent !== text) byId("health").textContent = text;
  byId("health").className = `badge ${tone}`;
}

function render(status) {
  if (status.health === "ok") showHealth("mining", "good");
  else showHealth(status.health, status.earning ? "warn" : "bad");
  document.title = `${scaled(status.hash_rate, "H/s").join(" ")} · lodeminer`;
  byId("about").replaceChildren(quiet(status.algorithm, `up ${duration(status.uptime_seconds)}`,
    status.restarts && `restarts: ${status.restarts}`, `version ${status.version}`));
  byId("headline").replaceChildren(...headline(status));
  byId("cards").replaceChildren(...status.cards.map(cardPanel));
  byId("pools").replaceChildren(...status.pools.map(poolRow));
  byId("shares").replaceChildren(...shareRows(status.shares));
  window.onresize = () => drawChart(byId("chart"), status.history);
  window.onresize();
}

async function refresh() {
  const status = await fetch("status", {signal: AbortSignal.timeout(patienceMilliseconds)})
    .then(response => response.json()).catch(() => null);
  setTimeout(refresh, refreshMilliseconds);
  document.body.classList.toggle("offline", !status);
  if (status) {
    render(status);
  } else {
    showHealth("the miner does not answer", "bad");
    document.title = "offline · lodeminer";
  }
}

refresh();
