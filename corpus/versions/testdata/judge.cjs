// @ts-check
// Answers the cases on stdin with the libraries inside the npm whose script is the argument.
const fs = require("node:fs");
const load = require("node:module").createRequire(process.argv[2]);
const semver = load("semver");
const pick = load("npm-pick-manifest");

/**
 * @typedef {{version: string, day: number, deprecated: boolean}} Release
 * @typedef {{range: string, tag: string, releases: Release[], latest: string, next: string, prefer: string, before: number}} Case
 */

/** @param {number} day */
const date = (day) => new Date(day * 86400000).toISOString();

/** @param {Case} c @returns {string} */
function choose(c) {
  const packument = {
    name: "lib",
    "dist-tags": { latest: c.latest, next: c.next },
    versions: Object.fromEntries(c.releases.map((r) => [r.version, r])),
    time: Object.fromEntries(c.releases.map((r) => [r.version, date(r.day)])),
  };
  try {
    return pick(packument, c.tag || c.range || "*", { defaultTag: c.prefer || "latest", before: c.before && date(c.before) }).version;
  } catch {
    return "";
  }
}

/** @param {Case} c */
function judge(c) {
  const versions = c.releases.map((r) => r.version);
  return {
    valid: semver.validRange(c.range, true) !== null,
    order: versions.map((v) => semver.compare(v, versions[0], true)),
    matches: versions.map((v) => semver.satisfies(v, c.range, true)),
    chosen: choose(c),
  };
}

const cases = JSON.parse(fs.readFileSync(0, "utf8"));
console.log(JSON.stringify({ judge: `node-semver ${load("semver/package.json").version}`, answers: cases.map(judge) }));
