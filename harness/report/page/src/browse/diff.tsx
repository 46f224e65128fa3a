import { parse } from "diff2html";
import { type DiffBlock, type DiffFile, type DiffLine, LineType } from "diff2html/lib-esm/types";
import { Diff2HtmlUI } from "diff2html/lib-esm/ui/js/diff2html-ui-base";
import { useLayoutEffect, useRef } from "preact/hooks";
import { hljs } from "../highlight";
import type { Report, Variant } from "../tables";
import { linesOf } from "../text";

/** The diff's lines, with the rest of the oracle's between them. */
function everyLine(file: DiffFile, oracle: string[]): DiffLine[] {
  const lines: DiffLine[] = [];
  let [oldNumber, newNumber] = [1, 1];
  const copyUpTo = (end: number) => {
    for (; oldNumber < end; oldNumber++, newNumber++)
      lines.push({ type: LineType.CONTEXT, content: ` ${oracle[oldNumber - 1]}`, oldNumber, newNumber });
  };
  for (const block of file.blocks) {
    copyUpTo(block.oldStartLine);
    for (const line of block.lines) {
      lines.push(line);
      if (line.type !== LineType.INSERT) oldNumber++;
      if (line.type !== LineType.DELETE) newNumber++;
    }
  }
  copyUpTo(oracle.length + 1);
  return lines;
}

/** The runs of lines that lie within `context` lines of a change. */
function blocksOf(lines: DiffLine[], context: number): DiffBlock[] {
  const changes = lines.flatMap((line, at) => (line.type === LineType.CONTEXT ? [] : [at]));
  const blocks: DiffBlock[] = [];
  let last = -Infinity;
  lines.forEach((line, at) => {
    if (!changes.some((change) => Math.abs(change - at) <= context)) return;
    if (at > last + 1)
      blocks.push({ header: "⋯", oldStartLine: line.oldNumber ?? 1, newStartLine: line.newNumber ?? 1, lines: [] });
    blocks.at(-1)?.lines.push(line);
    last = at;
  });
  return blocks;
}

function FileDiff({ file, name, oracle, context }: { file: DiffFile; name: string; oracle: string; context: number }) {
  const target = useRef<HTMLDivElement>(null);
  const sideBySide = matchMedia("(min-width: 700px)").matches;
  useLayoutEffect(() => {
    if (!target.current) return;
    const blocks = blocksOf(everyLine(file, oracle ? linesOf(oracle) : []), context);
    new Diff2HtmlUI(
      target.current,
      [{ ...file, language: "cpp", blocks }],
      {
        outputFormat: sideBySide ? "side-by-side" : "line-by-line",
        matching: "lines",
        wrapLines: true,
        highlightMultiline: true,
        drawFileList: false,
        fileListToggle: false,
        fileContentToggle: false,
        stickyFileHeaders: false,
      },
      hljs,
    ).draw();
    const change = target.current.querySelector(".d2h-del, .d2h-ins");
    const { top, height } = target.current.getBoundingClientRect();
    if (change) target.current.scrollTop += change.getBoundingClientRect().top - top - height / 2;
  }, [file, context, sideBySide]);
  return (
    <section class="diff">
      <div class="sides">
        <h3 class="oracle">
          − Oracle <span class="quiet">{file.oldName}</span>
        </h3>
        <h3 class="variant">
          + Variant <span class="quiet">{name}</span>
        </h3>
      </div>
      <div ref={target} class="lines" tabIndex={0} />
    </section>
  );
}

export function Diff({ variant, oracles, context }: { variant: Variant; oracles: Report["oracles"]; context: number }) {
  const files = parse(variant.diff);
  if (files.length === 0) return <p class="quiet">Its source is the same as the oracle's.</p>;
  return files.map((file) => {
    const oracle = oracles.find((row) => row.module === variant.module && row.file === file.oldName);
    return (
      <FileDiff key={file.oldName} file={file} name={variant.variant} oracle={oracle?.text ?? ""} context={context} />
    );
  });
}
