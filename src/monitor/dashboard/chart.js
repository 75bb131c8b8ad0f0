// The divisor and prefix for a rate, stepping up at 10,000 as the log does.
function prefixFor(value) {
  const prefixes = ["", "k", "M", "G", "T"];
  let step = 0;
  while (value / 1000 ** step >= 10000 && step < prefixes.length - 1) step++;
  return {divisor: 1000 ** step, prefix: prefixes[step]};
}

// The two largest units, as in "3 h 12 min".
function duration(seconds) {
  const years = seconds / 86400 / 365.25;
  if (years >= 2) return `${years < 1e6 ? Math.round(years).toLocaleString("en") : years.toExponential(0)} years`;
  const parts = [[seconds / 86400, "d"], [seconds / 3600 % 24, "h"], [seconds / 60 % 60, "min"], [seconds % 60, "s"]];
  const first = parts.findIndex(([count]) => count >= 1);
  if (first < 0) return "0 s";
  return parts.slice(first, first + 2).filter(([count]) => count >= 1)
    .map(([count, unit]) => `${Math.floor(count)} ${unit}`).join(" ");
}

function shape(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// The least of 1, 2, 2.5 or 5 times a power of ten that reaches `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 2.5, 5, 10].find(factor => factor * power >= least) * power;
}

// `silence` is how long ago the history was fetched, if the miner has not answered since.
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function drawChart(chart, history, faultAges, silence) {
  const {width, height} = chart.getBoundingClientRect();
  if (history.length < 2) {
    chart.replaceChildren(shape("text", {x: width / 2, y: height / 2, "text-anchor": "middle"}, "collecting samples"));
    return;
  }
  const [left, top, bottom] = [78, 8, height - 24];
  const measuredPeak = Math.max(4, ...history.map(point => point.hash_rate));
  // One lucky early share must not flatten the rest of the chart.
  const peak = Math.max(measuredPeak, ...history.map(point => Math.min(point.credited_rate, 2 * measuredPeak)));
  const rateStep = roundStep(peak / 4);
  const ceiling = Math.ceil(1.02 * peak / rateStep) * rateStep;
  const span = history[0].age_seconds + silence;
  const x = age => width - (age + silence) / span * (width - left);
  const y = rate => bottom - Math.min(rate / ceiling, 1) * (bottom - top);

  const shapes = [];
  const {divisor, prefix} = prefixFor(ceiling);
  for (let rate = 0; rate <= ceiling; rate += rateStep) {
    shapes.push(shape("line", {x1: left, x2: width, y1: y(rate), y2: y(rate)}),
      shape("text", {x: left - 8, y: y(rate) + 4, "text-anchor": "end"}, `${rate / divisor} ${prefix}H/s`));
  }
  const ageStep = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200]
    .find(step => step / span >= Math.min(90 / (width - left), 0.33)) ?? 86400 * Math.ceil(span / 86400 / 3);
  for (let age = silence ? ageStep : 0; age <= span; age += ageStep) {
    shapes.push(shape("text", {x: x(age - silence), y: height - 4, "text-anchor": age ? "middle" : "end"},
      age ? `−${duration(age)}` : "now"));
  }
  for (const age of faultAges.filter(age => age + silence <= span)) {
    shapes.push(shape("line", {class: "fault", x1: x(age), x2: x(age), y1: top, y2: bottom}));
  }
  const line = series => history.map(point => `${x(point.age_seconds)},${y(point[series])}`).join(" ");
  chart.replaceChildren(...shapes,
    shape("polygon", {class: "measured", points: `${left},${bottom} ${line("hash_rate")} ${x(0)},${bottom}`}),
    shape("polyline", {class: "credited", points: line("credited_rate")}),
    shape("polyline", {class: "measured", points: line("hash_rate")}));
}
