// A small program to record; planner.c explains its arguments.
const [RELAX, QUOTE, MIX, ALL] = process.argv.slice(2).map((word) => word / 100);
const distances = new Array(4096).fill(0);

function mix(state) {
  for (let i = Math.round(8000 * MIX * ALL); i > 0; i--)
    state = (Math.imul(state ^ (state >>> 15), 1664525) + 3) | 0;
  return state;
}

function parse(state, depth) {
  if (depth > 0) return (parse(parse(state, depth - 1), depth - 1) + 1) | 0;
  for (let i = Math.round(8000 * ALL); i > 0; i--) state = Math.imul(state, 33) ^ (state & 1 ? 5 : 9);
  return state;
}

function relax(state) {
  for (let i = Math.round(250000 * RELAX * ALL); i > 0; i--) {
    state = (Math.imul(state, 1103515245) + 12345) | 0;
    distances[state >>> 20] = (distances[state >>> 20] + (state & 255)) >> 1;
  }
  return state;
}

function rank(state) {
  return (state + distances.slice(0, 1000 * ALL).sort((a, b) => a - b)[0]) | 0;
}

function route(state) {
  return rank(relax(state));
}

function sign(state, times) {
  for (let i = 0; i < times; i++) state = mix(state);
  return state;
}

function quote(state) {
  return sign(state, Math.round(40 * QUOTE));
}

function reply(state) {
  return sign((state + JSON.stringify(distances.slice(0, 2000 * ALL)).length) | 0, 15);
}

function login(state) {
  for (let i = 0; i < 15; i++) state = mix(state);
  return state;
}

function serve(state) {
  return reply(quote(route(parse(login(state), 4))));
}

function main() {
  let state = 1;
  for (let request = 0; request < 150; request++) state = serve(state);
}

main();
