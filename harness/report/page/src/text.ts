import type { Fit, Rate, Strategy } from "./tables";

// No rounding here makes a rare event read as "never", or a common one as "always".

export function rate(value: Rate): string {
  if (value === null) return "–";
  return value >= 0.9995 && value < 1 ? ">0.999" : String(Number(value.toPrecision(3)));
}

/** What was never seen is given as the upper end of its 95% interval. */
export function boundedRate(value: Rate, high: Rate): string {
  return value === 0 && high ? `below ${Number(high.toPrecision(2))}` : rate(value);
}

export function shortRate(value: Rate): string {
  if (value === null) return "–";
  if (value === 0 || value === 1) return String(value);
  return value < 0.005 ? "<.01" : value >= 0.995 ? ">.99" : value.toFixed(2).slice(1);
}

export function percent(value: Rate): string {
  if (value === null) return "–";
  return value > 0 && value < 0.005 ? "<1" : value < 1 && value >= 0.995 ? ">99" : (100 * value).toFixed(0);
}

export function finePercent(value: Rate): string {
  return value === null
    ? "–"
    : value > 0 && value < 0.0005
      ? "<0.1"
      : value < 1 && value >= 0.9995
        ? ">99.9"
        : (100 * value).toFixed(1);
}

export function amount(value: number | null): string {
  return value?.toLocaleString("en", value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 1 }) ?? "–";
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${amount(count)} ${count === 1 ? noun : plural}`;
}

export function pValue(p: Rate): string {
  return p === null ? "too few for a significance test" : p < 0.001 ? "p < 0.001" : `p = ${rate(p)}`;
}

export function fitText(fit: Fit | undefined): string {
  if (!fit || fit.spearman === null) return "No rank correlation is defined";
  return `Spearman's ρ = ${fit.spearman.toFixed(2)} over ${counted(fit.variants, "variant")}, ${pValue(fit.spearman_p)}`;
}

export function budgetText({ sets, size }: Strategy): string {
  return size === null ? "a whole suite" : `${counted(sets, "set")} of up to ${counted(size, "test")}`;
}

export function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

export function unique<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Whether a text in lower case holds every word of a search. A number matches only where one begins: 221 is not in 32221. */
export function matcher(search: string): (text: string) => boolean {
  const patterns = (search.toLowerCase().match(/\S+/g) ?? []).map(
    (word) => new RegExp((/^\d/.test(word) ? "(?<!\\d)" : "") + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")),
  );
  return (text) => patterns.every((pattern) => pattern.test(text));
}
