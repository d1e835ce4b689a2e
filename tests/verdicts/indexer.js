// A small program to record; indexer.c explains its arguments.
const [TOKENIZE, VERIFY, CHECKSUM, ALL] = process.argv.slice(2).map((word) => word / 100);
const table = new Map();

function checksum(state) {
  for (let i = Math.round(12000 * CHECKSUM * ALL); i > 0; i--)
    state = (Math.imul((state << 5) ^ (state >>> 3), 1664525) + 1) | 0;
  return state;
}

function tokenize(state) {
  for (let i = Math.round(120000 * TOKENIZE * ALL); i > 0; i--)
    state = (state & 7) < 3 ? (Math.imul(state, 31) + 7) | 0 : Math.imul(state ^ (state >>> 7), 69069);
  return state;
}

function lookup(state) {
  for (let i = Math.round(5000 * ALL); i > 0; i--) table.set((state + i) & 4095, i);
  return state + 1;
}

function render(state) {
  const words = [];
  for (let i = Math.round(1500 * ALL); i > 0; i--) words.push((state + i).toString(16));
  return state + words.join(" ").length;
}

function verify(state) {
  for (let i = Math.round(30 * VERIFY); i > 0; i--) state = checksum(state);
  return state;
}

function store(state) {
  for (let i = 0; i < 20; i++) state = checksum(state);
  return lookup(state);
}

function main() {
  let state = 1;
  for (let round = 0; round < 150; round++) state = render(store(verify(tokenize(state))));
}

main();
