const fs = require("fs");
const { Worker } = require("worker_threads");

const depth = (n) => (n ? depth(n - 1) + 1 : 0);
const file = require("os").tmpdir() + "/number";
fs.writeFileSync(file, fs.readFileSync("/dev/stdin"));
new Worker(`console.log("${depth(Number(fs.readFileSync(file, "utf8")))}")`, { eval: true });
