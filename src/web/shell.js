// Starts the app, and does the few things that only a script can.

try {
  // Before the first paint, so that the page does not flash.
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("schedlens.theme") ?? '"system"');
} catch {
  // Storage can be switched off; the system's theme then applies.
}

/** @returns {Promise<WebAssembly.Module>} */
async function compileModule() {
  const packed = Uint8Array.from(atob(PACKED_MODULE), (character) => character.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

const compiled = compileModule();

/** The worker's whole program. @returns {void} */
function serveOneJob() {
  self.onmessage = async ({ data: { module, options, texts } }) => {
    try {
      const bindings = loadBindings();
      await bindings({ module_or_path: module });
      self.postMessage(bindings.compute_in_worker(options, texts));
    } catch {
      self.postMessage(null);
    }
  };
}

/** @type {Worker | undefined} */
let worker;
// A module worker fails from file://; a classic one from a blob works.
const workerSource = URL.createObjectURL(new Blob([`${loadBindings}\n(${serveOneJob})()`], { type: "text/javascript" }));

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [await new Promise((resolve, reject) => file.file(resolve, reject))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {File[][]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesUnder))));
  }
}

globalThis.schedlensShell = {
  // A new job ends the one before it.
  async compute(options, texts) {
    const module = await compiled;
    worker?.terminate();
    const own = (worker = new Worker(workerSource));
    return new Promise((resolve, reject) => {
      own.onmessage = ({ data }) => {
        own.terminate();
        (data === null ? reject : resolve)(data);
      };
      own.onerror = reject;
      own.postMessage({ module, options, texts });
    });
  },

  async filesOf(transfer) {
    const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files];
    return (await Promise.all(entries.map(filesUnder))).flat();
  },

  fail(cause) {
    const banner = document.getElementById("failure");
    if (!banner) return;
    banner.textContent = `schedlens has stopped (${cause}). Your text is still in its box: copy it, then reload the page.`;
    banner.hidden = false;
  },
};

addEventListener("DOMContentLoaded", () => {
  compiled
    .then((module) => loadBindings()({ module_or_path: module }))
    .catch(() => schedlensShell.fail("this browser could not start WebAssembly"));
});
