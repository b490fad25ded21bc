// Asks Pagefind. Given a word that it lacks, it falls back to ever shorter beginnings of that word,
// and it hides a failure to load its index. Neither may reach the reader.
const INDEX = new URL("../pagefind/", import.meta.url);
const RANKING = { metaWeights: { title: 5, topic: 5 } };
const CHECKED_FOR_PREFIX = 5;
const MOST_WORDS_JOINED = 4;
// The characters that website/pagefind.py sets apart, as Chinese and Japanese have no spaces.
const UNSPACED = /[\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\u{20000}-\u{3134f}]/gu;
let engine;
let loads = 0;

async function loadEngine() {
  // A browser remembers an import by its address, even one that failed.
  const script = new URL(`pagefind.js${loads ? `?try=${loads}` : ""}`, INDEX);
  const [pagefind, indexes] = await Promise.all([import(script), fetchSound("indexes.json").then((answer) => answer.json())]);
  await pagefind.options({ ranking: RANKING });
  const merge = ({ folder, language }) => pagefind.mergeIndex(new URL(folder, INDEX).pathname, { language, ranking: RANKING });
  await Promise.all(indexes.slice(1).map(merge));
  return { pagefind, samples: indexes.map(({ folder, sample }) => folder + sample) };
}

async function fetchSound(path) {
  const response = await fetch(new URL(path, INDEX), { cache: "no-cache" });
  if (!response.ok) throw new Error(`The search index answered ${response.status}.`);
  return response;
}

const plain = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

// In the whole of each word, and then in its parts: "pvalue", "p" and "value".
function startsAWord(content, beginning) {
  return content.split(/\s+/).some((word) => [word, ...word.split(/\P{L}/u)].some((part) => plain(part).startsWith(plain(beginning))));
}

// A large site has several indexes, each of which may have fallen back by itself.
async function withBeginning(results, exact, beginning) {
  const indexOf = ({ id }) => id.split("_")[0];
  const sound = new Set(exact.map(indexOf));
  await Promise.all([...new Set(results.map(indexOf))].filter((index) => !sound.has(index)).map(async (index) => {
    const own = results.filter((result) => indexOf(result) === index);
    const best = await Promise.all(own.slice(0, CHECKED_FOR_PREFIX).map((result) => result.data()));
    if (best.some(({ content }) => startsAWord(content, beginning))) sound.add(index);
  }));
  return results.filter((result) => sound.has(indexOf(result)));
}

// Results with every word, in any of its forms. While it is being typed, the last may be a beginning.
async function withEveryWord(search, words, isTyping) {
  const [loose, ...exact] = await Promise.all([words.join(" "), ...words.map((word) => `"${word}"`)].map(search));
  const results = isTyping ? await withBeginning(loose, exact.at(-1), words.at(-1)) : loose;
  const having = exact.map((found) => new Set(found.map(({ id }) => id)));
  const required = having.slice(0, isTyping ? -1 : undefined);
  return results.filter(({ id }) => required.every((ids) => ids.has(id))).map((result) => ({ ...result, isWhole: having.at(-1).has(result.id) }));
}

// Whole words come first, and then words side by side. "p value" and "p-value" find each other.
async function ranked(search, query) {
  const split = (pattern) => query.replace(/["“”]/g, " ").split(pattern).filter(plain);
  const [typed, parts] = [split(/\s+/), split(/[\s/\p{Pd}]+/u)];
  const isTyping = /[\p{L}\p{N}]$/u.test(query);
  const joined = typed.length > MOST_WORDS_JOINED ? [] : typed.slice(1).map((word, at) => typed.toSpliced(at, 2, typed[at] + word));
  const spellings = typed.length ? [...joined, typed, ...(parts.length > typed.length ? [parts] : [])] : [];
  const found = await Promise.all(spellings.map(async (words) => {
    const isPhrase = words.length > 1;
    const [results, together] = await Promise.all([withEveryWord(search, words, isTyping), isPhrase ? search(`"${words.join(" ")}"`) : []]);
    const phrases = new Map(together.map((result) => [result.id, result.words]));
    return results.map((result) => ({ ...result, isTogether: !isPhrase || phrases.has(result.id), words: phrases.get(result.id) ?? result.words }));
  }));
  const isQuoted = /^\s*["“].+["”]\s*$/.test(query);
  const best = found.flat().filter((result) => result.isTogether || !isQuoted);
  const seen = new Set();
  return best.sort((a, b) => b.isWhole - a.isWhole || b.isTogether - a.isTogether || b.score - a.score).filter(({ id }) => !seen.has(id) && seen.add(id));
}

// Results that have every term, with each term's characters side by side.
async function byCharacter(search, query) {
  const terms = query.normalize("NFKC").split(/[\s"“”、。「」]+/).filter(plain);
  const spaced = terms.map((term) => term.replace(UNSPACED, " $& ").split(" ").filter(plain).join(" "));
  const [first, ...others] = await Promise.all(spaced.map((term) => search(`"${term}"`)));
  return first.filter(({ id }) => others.every((found) => found.some((result) => result.id === id)));
}

function forgetEngine() {
  if (engine) [engine, loads] = [undefined, loads + 1];
}

async function find(query) {
  const mine = (engine ??= loadEngine());
  try {
    const { pagefind, samples } = await mine;
    const how = query.normalize("NFKC").match(UNSPACED) ? byCharacter : ranked;
    const results = await how(async (text) => (await pagefind.search(text)).results, query);
    if (!results.length) await Promise.all(samples.map(fetchSound));
    return results;
  } catch (error) {
    if (engine === mine) forgetEngine();
    throw error;
  }
}

// The preview may have a new index.
document.addEventListener("playfair:rebuilt", forgetEngine);
