// Größe 🛒: not ASCII
export function fibonacci(count: number): number {
  return count < 2 ? count : fibonacci(count - 1) + fibonacci(count - 2);
}

export const checksum = (values: number[]): number => {
  let total = 0;
  for (let round = 0; round < 300; round++)
    for (const value of values)
      total = (total * 31 + value) % 1000003;
  return total;
};

export class Basket {
  items: number[] = [];
  constructor(size: number) {
    for (let index = 0; index < size; index++)
      this.items.push(Math.sin(index) * Math.cos(index) | 0);
  }
  weigh(): number {
    let weight = 0;
    for (let round = 0; round < 300; round++) for (const item of this.items) weight += Math.sqrt(item + round);
    return weight;
  }
  #secret<T>(x: T) { let s = 0; for (let i = 0; i < 3e6; i++) s += i % 7; return s; }
  get hidden() { return this.#secret(1); }
}
export const shuffle = async function (limit: number) { let s = 0; for (let i = 0; i < limit; i++) s += i % 11; return s; };
export const single = (limit: number) => { let s = 0; for (let i = 0; i < limit; i++) s += i % 13; return s; };
