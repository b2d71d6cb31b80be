// Parses JSON a piece at a time. The largest replays would hold `JSON.parse` for seconds, or not fit in a string.

/** @import { Task } from './tasks.js' */

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const SPACE = 0x20;

/**
 * Gives what `JSON.parse` would, except that a long list of 32-bit whole numbers comes as a `Uint32Array`.
 * @param {Uint8Array} bytes
 * @param {number} pieceBytes How much to hand to `JSON.parse` at once.
 * @returns {Task<unknown>}
 */
export function* parseJson(bytes, pieceBytes = 1 << 17) {
  return yield* new JsonReader(bytes, pieceBytes).value();
}

class JsonReader {
  /**
   * @param {Uint8Array} bytes
   * @param {number} pieceBytes
   */
  constructor(bytes, pieceBytes) {
    this.bytes = bytes;
    this.pieceBytes = pieceBytes;
    this.at = 0;
    this.decoder = new TextDecoder();
  }

  /** @returns {Task<unknown>} */
  *value() {
    const first = this.peek();
    if (first === OPEN_LIST) return joinLists(yield* this.pieces('[', ']', () => this.item()));
    if (first === OPEN_OBJECT) {
      const pieces = yield* this.pieces('{', '}', () => this.member());
      return Object.fromEntries(pieces.flatMap((piece) => Object.entries(piece)));
    }
    const { bytes, at } = this;
    let end = first === QUOTE ? this.closingQuote(at, bytes.length) + 1 : at;
    while (end < bytes.length && ![COMMA, COLON, CLOSE_LIST, CLOSE_OBJECT].includes(bytes[end])) end++;
    return JSON.parse(this.textUpTo(end));
  }

  /** @returns {Task<unknown[]>} */
  *item() {
    return [yield* this.value()];
  }

  /** @returns {Task<object>} */
  *member() {
    const key = String(yield* this.value());
    this.expect(COLON);
    return { [key]: yield* this.value() };
  }

  /**
   * Reads a list or an object as several smaller ones.
   * @template {object} Piece
   * @param {string} open
   * @param {string} close
   * @param {() => Task<Piece>} readLarge Reads one entry that is too long for a piece.
   * @returns {Task<(Piece | Uint32Array)[]>}
   */
  *pieces(open, close, readLarge) {
    const pieces = [];
    this.at++;
    while (this.peek() !== close.charCodeAt(0)) {
      if (pieces.length > 0) this.expect(COMMA);
      const end = this.endOfWholeEntries();
      pieces.push(end < 0 ? yield* readLarge() : packed(JSON.parse(open + this.textUpTo(end) + close)));
      yield;
    }
    this.at++;
    return pieces;
  }

  /** Where the last entry that fits in one piece ends, or -1 if even the first does not. */
  endOfWholeEntries() {
    const { bytes } = this;
    const limit = Math.min(bytes.length, this.at + this.pieceBytes);
    let end = -1;
    let depth = 0;
    for (let at = this.at; at < limit; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) at = this.closingQuote(at, limit);
      else if (byte === COMMA && depth === 0) end = at;
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
      else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && depth-- === 0) return at;
    }
    return end;
  }

  /**
   * @param {number} opening
   * @param {number} limit
   */
  closingQuote(opening, limit) {
    let at = opening + 1;
    while (at < limit && this.bytes[at] !== QUOTE) at += this.bytes[at] === BACKSLASH ? 2 : 1;
    return at;
  }

  /** @param {number} end */
  textUpTo(end) {
    const text = this.decoder.decode(this.bytes.subarray(this.at, end));
    this.at = end;
    return text;
  }

  peek() {
    while (this.bytes[this.at] <= SPACE) this.at++;
    return this.bytes[this.at];
  }

  /** @param {number} byte */
  expect(byte) {
    if (this.peek() !== byte) throw new SyntaxError(`expected ${String.fromCharCode(byte)} at byte ${this.at}`);
    this.at++;
  }
}

/**
 * @template Piece
 * @param {Piece} piece
 */
function packed(piece) {
  const packs = Array.isArray(piece) && piece.every((item) => typeof item === 'number' && item === item >>> 0);
  return packs ? new Uint32Array(piece) : piece;
}

/** @param {(unknown[] | Uint32Array)[]} pieces */
function joinLists(pieces) {
  const numbers = pieces.filter((piece) => piece instanceof Uint32Array);
  if (pieces.length < 2 || numbers.length < pieces.length) return pieces.flatMap((piece) => Array.from(piece));
  return concatenate(numbers, Uint32Array);
}

/**
 * @template {Uint8Array | Uint32Array} Numbers
 * @param {Numbers[]} parts
 * @param {new (length: number) => Numbers} Type
 */
export function concatenate(parts, Type) {
  const whole = new Type(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
