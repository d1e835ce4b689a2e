function fib(n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

function build(count) {
  const rows = [];
  for (let i = 0; i < count; i++) rows.push({ id: i, name: "row " + i });
  return rows;
}

function main() {
  globalThis.rows = build(20000);
  globalThis.answer = fib(31);
}

main();
