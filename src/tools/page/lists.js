// Small helpers for lists.

/**
 * The index of the first element that passes a test which all later ones pass too.
 * @template T
 * @param {T[]} list
 * @param {(element: T) => boolean} test
 */
export function firstIndex(list, test) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * The list under a key, which is made if there is none.
 * @template K, T
 * @param {Map<K, T[]>} map
 * @param {K} key
 */
export function listIn(map, key) {
  let list = map.get(key);
  if (!list) map.set(key, (list = []));
  return list;
}

/**
 * @param {unknown[]} one
 * @param {unknown[]} other
 */
export function isSameList(one, other) {
  return one.length === other.length && one.every((own, index) => own === other[index]);
}

/**
 * A function that works again only when its arguments differ from the last.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => R} work
 * @returns {(...args: A) => R}
 */
export function remembered(work) {
  /** @type {{args: A, result: R} | undefined} */
  let last;
  return (...args) => {
    if (!last || !isSameList(last.args, args)) last = { args, result: work(...args) };
    return last.result;
  };
}
