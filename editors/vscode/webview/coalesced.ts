/**
 * Runs `work` once at a time. Calls that come meanwhile are served by one more run, and `isOutdated` tells the run
 * under way that it need not show its result. So a burst of edits never piles up requests.
 */
export function coalesced(work: (isOutdated: () => boolean) => Promise<void>): () => void {
  let calls = 0;
  let isRunning = false;
  const run = async () => {
    isRunning = true;
    try {
      for (let served = 0; served !== calls;) {
        const call = (served = calls);
        await work(() => call !== calls);
      }
    } finally {
      isRunning = false;
    }
  };
  return () => {
    calls++;
    if (!isRunning) void run();
  };
}
