// validate.cjs FILE...: prints, as one JSON array, the codes of the Khronos validator's errors for each file.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const validator = require('gltf-validator');

/**
 * @param {string} file
 * @returns {Promise<string[]>}
 */
async function errorsOf(file) {
    /** @type {(uri: string) => Promise<Uint8Array>} */
    const externalResourceFunction = async (uri) =>
        new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { externalResourceFunction });
    return [...new Set(report.issues.messages.filter((each) => each.severity === 0).map((each) => each.code))].sort();
}

(async () => {
    /** @type {string[][]} */
    const all = [];
    for (const file of process.argv.slice(2)) all.push(await errorsOf(file));
    console.log(JSON.stringify(all));
})();
