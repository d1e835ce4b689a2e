import { fibonacci, checksum, Basket, shuffle, single } from "./math";
const label = "🛒 größe";
function onlyOnce(seed: number) { let s = 0; for (let i = 0; i < 2e7; i++) s += (i ^ seed) % 5; return s; }
function main() {
  const basket = new Basket(300000), small = new Basket(20000);
  const sums = [1, 2].map(item => { let s = 0; for (let i = 0; i < 5e6; i++) s += i % (item + 2); return s; });
  console.log(label.length, fibonacci(31), checksum(small.items), checksum([1]), small.weigh(), basket.hidden, sums, onlyOnce(3));
  shuffle(9e6); shuffle(1); single(9e6); single(1);
}
main();
