// Long work is written as generators that yield often, and run here in slices so that the page keeps answering.

/**
 * @template [Result=void]
 * @typedef {Generator<void, Result, void>} Task
 */

const SLICE_MS = 8;

let sliceEnds = 0;

/** Lets the browser handle input and paint, if this slice is used up. */
export async function breathe() {
  if (performance.now() < sliceEnds) return;
  // A message rather than a timer, which browsers delay, and throttle in a background tab.
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  sliceEnds = performance.now() + SLICE_MS;
}

/**
 * @template Result
 * @param {Task<Result>} task
 * @returns {Promise<Result>}
 */
export async function runSliced(task) {
  for (;;) {
    await breathe();
    const step = task.next();
    if (step.done) return step.value;
  }
}
