// service.js SECONDS: requests pass through a stack of middleware to handlers that recurse.
'use strict';

let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

function makeDocument(depth) {
  if (!depth) return random(2) ? `word${random(1000)}` : random(1e6);
  const node = {};
  for (let i = random(3); i >= 0; i--) node[`field${random(40)}`] = makeDocument(depth - 1);
  return node;
}

const handlers = [
  function render(node) {
    if (typeof node !== 'object') return String(node).replace(/\d+/g, (digits) => `<b>${digits}</b>`);
    return Object.entries(node).map(([key, value]) => `<${key}>${render(value)}</${key}>`).join('');
  },
  function validate(node) {
    if (typeof node !== 'object') return /^(word)?\d+$/.test(node);
    return Object.keys(node).sort().every((key) => validate(node[key]));
  },
  function copy(node) {
    return JSON.parse(JSON.stringify(node), (key, value) => value);
  },
  function flatten(node) {
    return typeof node === 'object' ? Object.values(node).flatMap(flatten) : [node];
  },
];

// Each layer is a function of its own, as in a real service.
const layers = Array.from({ length: 30 }, (_, i) =>
  new Function(`return function layer${i}(request, next) {
    request.trail.push(${i});
    try { return next(request); } finally { request.trail.pop(); }
  }`)());

const routes = Array.from({ length: 12 }, (_, i) =>
  layers.filter(() => random(4)).reduceRight(
    (next, layer) => (request) => layer(request, next),
    (request) => handlers[i % handlers.length](makeDocument(request.depth))));

const microseconds = Number(process.argv[2] || 1) * 1e6;
for (let used = process.cpuUsage(); used.user + used.system < microseconds; used = process.cpuUsage())
  for (let i = 0; i < 100; i++) routes[random(routes.length)]({ trail: [], depth: 3 + random(6) });
