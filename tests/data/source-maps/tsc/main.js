"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
const math_1 = require("./math");
const label = "🛒 größe";
function onlyOnce(seed) { let s = 0; for (let i = 0; i < 2e7; i++)
    s += (i ^ seed) % 5; return s; }
function main() {
    const basket = new math_1.Basket(300000), small = new math_1.Basket(20000);
    const sums = [1, 2].map(item => { let s = 0; for (let i = 0; i < 5e6; i++)
        s += i % (item + 2); return s; });
    console.log(label.length, (0, math_1.fibonacci)(31), (0, math_1.checksum)(small.items), (0, math_1.checksum)([1]), small.weigh(), basket.hidden, sums, onlyOnce(3));
    (0, math_1.shuffle)(9e6);
    (0, math_1.shuffle)(1);
    (0, math_1.single)(9e6);
    (0, math_1.single)(1);
}
main();
//# sourceMappingURL=main.js.map