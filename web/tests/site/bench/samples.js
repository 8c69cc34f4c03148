// Taking samples from several sites fairly, and summing them up.

export const quantile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];

export const median = (samples) => quantile(samples, 0.5);

/** Gives each subject's samples. They take turns, in alternating order, so that a busy spell slows them alike. */
export async function interleaved(subjects, rounds, sample) {
  const samples = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    const turns = [...subjects.entries()];
    for (const [index, subject] of round % 2 ? turns.toReversed() : turns) samples[index].push(await sample(subject));
  }
  return samples;
}
