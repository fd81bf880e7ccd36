const BATCH_MICROSECONDS = 20_000;
const ROUNDS = 11;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function microseconds(job, count) {
  const start = process.cpuUsage();
  for (let round = 0; round < count; round++) {
    // Using the result keeps the compiler from dropping the work.
    if (job() === undefined) throw new Error("a job gave no value");
  }
  const { user, system } = process.cpuUsage(start);
  return user + system;
}

/** Finding it also warms the job up. */
function batchSize(job) {
  let count = 1;
  for (let pass = 0; pass < 3; pass++) {
    while (microseconds(job, count) < BATCH_MICROSECONDS) count *= 2;
  }
  return count;
}

/** The CPU microseconds of each job. They take turns, so that noise falls on all alike. */
export function compare(jobs) {
  const counts = jobs.map(batchSize);
  const rounds = Array.from({ length: ROUNDS }, () =>
    jobs.map((job, index) => microseconds(job, counts[index]) / counts[index]),
  );
  return jobs.map((_, index) => median(rounds.map((round) => round[index])));
}
