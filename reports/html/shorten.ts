// Runs in the page.

/** The end gets more room, since a path ends with its file and a variant with its options. */
const HEAD_SHARE = 0.4;
const LETTERS_BEFORE_DIFFERENCE = 3;

const segmenter = new Intl.Segmenter();
const lettersOf = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** At most `count` letters: the start, the end, and the letters around each of `places`, with … in the gaps. */
function keeping(letters: readonly string[], count: number, places: readonly number[]): string {
  const each = Math.floor(count / (places.length + 2));
  const ends = count - each * places.length;
  const head = Math.floor(ends * HEAD_SHARE);
  const starts = places.map((place) => place - Math.min(LETTERS_BEFORE_DIFFERENCE, Math.floor(each / 2)));
  const isKept = (at: number) =>
    at < head || at >= letters.length - (ends - head) || starts.some((start) => at >= start && at < start + each);
  return letters.map((letter, at) => (isKept(at) ? letter : at === 0 || isKept(at - 1) ? "…" : "")).join("");
}

export interface Label {
  text: string;
  fits(text: string): boolean;
}

function shortened({ text, fits }: Label, places: readonly number[]): string {
  if (fits(text)) return text;
  const letters = lettersOf(text);
  let [low, high] = [0, letters.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(keeping(letters, middle, places))) low = middle;
    else high = middle - 1;
  }
  return keeping(letters, low, places);
}

function firstDifference(one: string, other: string): number {
  const [own, others] = [lettersOf(one), lettersOf(other)];
  const at = own.findIndex((letter, index) => letter !== others[index]);
  return at < 0 ? own.length : at;
}

/** Each label, made to fit by leaving out its middle. Those that would then look alike keep the places where they differ. */
export function shortenApart(labels: readonly Label[]): string[] {
  const plain = labels.map((label) => shortened(label, []));
  return labels.map((label, at) => {
    if (plain[at] === label.text) return label.text;
    const alike = labels.filter(({ text }, other) => plain[other] === plain[at] && text !== label.text);
    const others = [...new Set(alike.map(({ text }) => text))];
    const places = [...new Set(others.map((text) => firstDifference(label.text, text)))];
    return places.length === 0 ? (plain[at] ?? "") : shortened(label, places);
  });
}
