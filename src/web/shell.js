// Starts the app, and does the few things that only a script can.

try {
  // Before the first paint, so that the page does not flash.
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("schedlens.theme") ?? '"system"');
} catch {
  // Storage can be switched off; the system's theme then applies.
}

/** @returns {Promise<ArrayBuffer>} */
function unpackModule() {
  const packed = atob(PACKED_MODULE);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < packed.length; at++) bytes[at] = packed.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const moduleBytes = unpackModule();
const bindings = loadBindings();

/** The worker's whole program. @returns {void} */
function serveOneJob() {
  self.onmessage = async ({ data: { module, desk, texts } }) => {
    try {
      const bindings = loadBindings();
      await bindings({ module_or_path: module });
      self.postMessage(bindings.compute_in_worker(desk, texts));
    } catch {
      self.postMessage(null);
    }
  };
}

/** @type {Worker | undefined} */
let worker;
// A module worker fails from file://; a classic one from a blob works.
const workerSource = URL.createObjectURL(new Blob([`${loadBindings}\n(${serveOneJob})()`], { type: "text/javascript" }));

/** The paths of files inside dropped folders, which a File does not hold. @type {WeakMap<File, string>} */
const droppedPaths = new WeakMap();

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<FileSystemEntry[]>}
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    droppedPaths.set(file, entry.fullPath.slice(1));
    return [file];
  }
  const entries = await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry));
  // A folder counts too, as an empty one can be a fault.
  const folder = new File([], entry.name);
  droppedPaths.set(folder, `${entry.fullPath.slice(1)}/`);
  const names = entries.map(({ name }) => name).join("/");
  const wanted = entries.filter(({ isFile, name }) => isFile || bindings.is_listed(name, names));
  return [folder, ...(await Promise.all(wanted.sort((a, b) => (a.name < b.name ? -1 : 1)).map(filesUnder))).flat()];
}

globalThis.schedlensShell = {
  // A new job ends the one before it.
  async compute(desk, texts) {
    // As bytes, since Safari may refuse to post a compiled module.
    const module = await moduleBytes;
    worker?.terminate();
    const own = (worker = new Worker(workerSource));
    return new Promise((resolve, reject) => {
      own.onmessage = ({ data }) => {
        own.terminate();
        (data === null ? reject : resolve)(data);
      };
      own.onerror = reject;
      own.postMessage({ module, desk, texts }, texts.map(({ buffer }) => buffer));
    });
  },

  async filesOf(transfer) {
    const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files];
    return (await Promise.all(entries.map(filesUnder))).flat();
  },

  pathOf(file) {
    return droppedPaths.get(file) ?? (file.webkitRelativePath || file.name);
  },

  reveal(id) {
    document.getElementById(id)?.scrollIntoView({ block: "nearest" });
  },

  fail(cause) {
    const banner = document.getElementById("failure");
    if (!banner) return;
    banner.textContent = `schedlens has stopped (${cause}). Your text is still in its box: copy it, then reload the page.`;
    banner.hidden = false;
  },
};

addEventListener("DOMContentLoaded", () => {
  moduleBytes
    .then((module) => bindings({ module_or_path: module }))
    .catch(() => schedlensShell.fail("this browser could not start WebAssembly"));
});
