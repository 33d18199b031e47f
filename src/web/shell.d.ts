// What scripts/lib/inline-page puts before shell.js, and what the Rust side calls.

/** The WebAssembly module, gzipped, in base64. */
declare const PACKED_MODULE: string;

interface Bindings {
  (options: { module_or_path: ArrayBuffer }): Promise<unknown>;
  is_listed(folder: string, beside: string): boolean;
  compute_in_worker(desk: string, texts: Uint8Array[]): string;
}

declare function loadBindings(): Bindings;

declare var schedlensShell: {
  compute(desk: string, texts: Uint8Array[]): Promise<string>;
  filesOf(transfer: DataTransfer): Promise<File[]>;
  pathOf(file: File): string;
  reveal(id: string): void;
  fail(cause: string): void;
};
