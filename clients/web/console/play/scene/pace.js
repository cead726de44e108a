// Decides when frames are too slow for the high quality.

const SLOW_MS = 42;
const JUDGED_MS = 3000;

export class Pace {
  #previous = Number.NaN;
  #frames = 0;
  #slow = 0;
  #elapsed = 0;

  /**
   * Whether most frames of the last few seconds were slow. One long gap, as from a hidden tab or a
   * shader being compiled, does not count for more than any other frame.
   * @param {number} now In milliseconds.
   */
  tooSlow(now) {
    const gap = now - this.#previous;
    this.#previous = now;
    if (Number.isNaN(gap)) return false;
    this.#frames++;
    this.#slow += gap > SLOW_MS ? 1 : 0;
    this.#elapsed += Math.min(gap, JUDGED_MS / 6);
    if (this.#elapsed < JUDGED_MS) return false;
    const verdict = this.#slow > this.#frames / 2;
    this.#frames = this.#slow = this.#elapsed = 0;
    return verdict;
  }
}
