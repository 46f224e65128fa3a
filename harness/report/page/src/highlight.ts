import hljs from "highlight.js/lib/core";
import cpp from "highlight.js/lib/languages/cpp";
import { linesOf } from "./text";

hljs.registerLanguage("cpp", cpp);
export { hljs };

/** The HTML of each line. A span that crosses lines, such as a comment's, is closed and opened again. */
export function highlightedLines(source: string): string[] {
  const open: string[] = [];
  return linesOf(hljs.highlight(source, { language: "cpp", ignoreIllegals: true }).value).map((line) => {
    const before = open.join("");
    for (const [tag] of line.matchAll(/<[^>]*>/g)) {
      if (tag === "</span>") open.pop();
      else open.push(tag);
    }
    return before + line + "</span>".repeat(open.length);
  });
}
