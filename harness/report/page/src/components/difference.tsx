import type { Difference } from "../tables";

const signs: Record<string, string> = { " ": "·", "\t": "⇥", "\n": "↵", "\r": "␍" };

/** With a sign for each character that would otherwise leave no mark. */
export function VisibleText({ text }: { text: string }) {
  const code = (character: string) => (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return text
    .split(/([\p{Z}\p{C}])/u)
    .map((part, at) => (at % 2 === 0 ? part : <span class="sign">{signs[part] ?? `‹U+${code(part)}›`}</span>));
}

/** The two lines, one above the other, marked from the first character in which they differ. */
export function FirstDifference({ difference, names }: { difference: Difference; names: [string, string] }) {
  const side = (name: string, rest: string, kind: string) => (
    <>
      <dt>{name}</dt>
      <dd>
        <code>
          <VisibleText text={difference.shared} />
          <mark class={kind}>{rest ? <VisibleText text={rest} /> : <span class="sign">‹end of answer›</span>}</mark>
        </code>
      </dd>
    </>
  );
  return (
    <section class="difference">
      <h3>
        The answers first differ at line {difference.line}, column {difference.column}
      </h3>
      <dl>
        {side(names[0], difference.left, "oracle")}
        {side(names[1], difference.right, "variant")}
      </dl>
    </section>
  );
}
