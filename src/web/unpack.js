// Unpacks the module. It is stored with LZMA, a fifth smaller than anything that browsers can
// inflate by themselves; a library's decoder would cost much of that gain.

/**
 * Decodes a raw LZMA stream made with lc=4, lp=0 and pb=0.
 * @param {Uint8Array} packed
 * @param {number} size The length of the result.
 * @returns {Uint8Array<ArrayBuffer>}
 */
function unpack(packed, size) {
  const out = new Uint8Array(size);
  /** @param {number} count @returns {Uint16Array} */
  const odds = (count) => new Uint16Array(count).fill(1024);
  const [isMatch, isRepeat, isOlder, isLong, isSecond, isThird] = [12, 12, 12, 12, 12, 12].map(odds);
  const [literals, slots, special, align, lengths, repeatLengths] = [0x3000, 256, 128, 16, 288, 288].map(odds);
  // In plain variables these 32-bit values would be boxed, which is several times slower.
  const coder = Uint32Array.of(0xffffffff, 0);
  const [RANGE, CODE] = [0, 1];
  let next = 1;
  while (next < 5) coder[CODE] = (coder[CODE] << 8) | packed[next++];

  /** @returns {void} */
  const refill = () => {
    if (coder[RANGE] >= 1 << 24) return;
    coder[RANGE] <<= 8;
    coder[CODE] = (coder[CODE] << 8) | packed[next++];
  };
  /** @param {Uint16Array} model @param {number} at @returns {number} */
  const bit = (model, at) => {
    const bound = (coder[RANGE] >>> 11) * model[at];
    const isOne = coder[CODE] >= bound;
    model[at] += isOne ? -(model[at] >> 5) : (2048 - model[at]) >> 5;
    coder[RANGE] = isOne ? coder[RANGE] - bound : bound;
    if (isOne) coder[CODE] -= bound;
    refill();
    return isOne ? 1 : 0;
  };
  /** @param {Uint16Array} model @param {number} base @param {number} bits @returns {number} */
  const tree = (model, base, bits) => {
    let node = 1;
    while (node < 1 << bits) node = node * 2 + bit(model, base + node);
    return node - (1 << bits);
  };
  /** @param {Uint16Array} model @param {number} base @param {number} bits @returns {number} */
  const reversedTree = (model, base, bits) => {
    let value = 0;
    for (let forward = tree(model, base, bits); bits > 0; bits--, forward >>= 1) value = value * 2 + (forward & 1);
    return value;
  };
  /** @param {Uint16Array} model @returns {number} */
  const length = (model) =>
    !bit(model, 0) ? tree(model, 8, 3) : !bit(model, 1) ? 8 + tree(model, 16, 3) : 16 + tree(model, 32, 8);
  /** @param {number} extraLength @returns {number} */
  const distance = (extraLength) => {
    const slot = tree(slots, Math.min(extraLength, 3) * 64, 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << bits;
    if (slot < 14) return base + reversedTree(special, base - slot, bits);
    let plain = 0;
    for (let left = bits - 4; left > 0; left--) {
      coder[RANGE] >>>= 1;
      plain = plain * 2 + Number(coder[CODE] >= coder[RANGE]);
      if (coder[CODE] >= coder[RANGE]) coder[CODE] -= coder[RANGE];
      refill();
    }
    return base + plain * 16 + reversedTree(align, 0, 4);
  };
  /** After a match, the byte that would have come next guides the guess.
   * @param {number} previous @param {number} guide @returns {number} */
  const literal = (previous, guide) => {
    let node = 1;
    for (let shift = 7; shift >= 0; shift--) {
      const expected = guide < 0 ? -1 : (guide >> shift) & 1;
      node = node * 2 + bit(literals, (previous >> 4) * 0x300 + (expected + 1) * 256 + node);
      if ((node & 1) !== expected) guide = -1;
    }
    return node;
  };

  const recent = [0, 0, 0, 0];
  for (let at = 0, state = 0; at < size; ) {
    if (!bit(isMatch, state)) {
      out[at] = literal(at ? out[at - 1] : 0, state < 7 ? -1 : out[at - recent[0] - 1]);
      at++;
      state = state < 4 ? 0 : state < 10 ? state - 3 : state - 6;
      continue;
    }
    let count = 1;
    if (!bit(isRepeat, state)) {
      count = 2 + length(lengths);
      recent.pop();
      recent.unshift(distance(count - 2));
      state = state < 7 ? 7 : 10;
    } else {
      const age = !bit(isOlder, state) ? 0 : !bit(isSecond, state) ? 1 : 2 + bit(isThird, state);
      const isShort = age === 0 && !bit(isLong, state);
      if (age > 0) recent.unshift(...recent.splice(age, 1));
      if (!isShort) count = 2 + length(repeatLengths);
      state = state >= 7 ? 11 : isShort ? 9 : 8;
    }
    for (; count > 0; count--, at++) out[at] = out[at - recent[0] - 1];
  }
  return out;
}
