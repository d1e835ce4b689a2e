"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.single = exports.shuffle = exports.Basket = exports.checksum = void 0;
exports.fibonacci = fibonacci;
// Größe 🛒: not ASCII
function fibonacci(count) {
    return count < 2 ? count : fibonacci(count - 1) + fibonacci(count - 2);
}
const checksum = (values) => {
    let total = 0;
    for (let round = 0; round < 300; round++)
        for (const value of values)
            total = (total * 31 + value) % 1000003;
    return total;
};
exports.checksum = checksum;
class Basket {
    items = [];
    constructor(size) {
        for (let index = 0; index < size; index++)
            this.items.push(Math.sin(index) * Math.cos(index) | 0);
    }
    weigh() {
        let weight = 0;
        for (let round = 0; round < 300; round++)
            for (const item of this.items)
                weight += Math.sqrt(item + round);
        return weight;
    }
    #secret(x) { let s = 0; for (let i = 0; i < 3e6; i++)
        s += i % 7; return s; }
    get hidden() { return this.#secret(1); }
}
exports.Basket = Basket;
const shuffle = async function (limit) { let s = 0; for (let i = 0; i < limit; i++)
    s += i % 11; return s; };
exports.shuffle = shuffle;
const single = (limit) => { let s = 0; for (let i = 0; i < limit; i++)
    s += i % 13; return s; };
exports.single = single;
//# sourceMappingURL=math.js.map