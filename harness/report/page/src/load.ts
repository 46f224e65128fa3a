import { useEffect, useState } from "preact/hooks";

async function unpack(base64: string): Promise<unknown> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** The tables whose elements are named table/PREFIX + a name, by that name. */
export async function loadTables<Tables>(prefix: string): Promise<Tables> {
  const start = `table/${prefix}`;
  const elements = [...document.scripts].filter(({ id }) => id.startsWith(start) && !id.includes("/", start.length));
  const entries = elements.map(async ({ id, text }) => [id.slice(start.length), await unpack(text)]);
  return Object.fromEntries(await Promise.all(entries));
}

/** Undefined until they are unpacked. */
export function useTables<Tables>(prefix: string): Tables | undefined {
  const [loaded, setLoaded] = useState<{ prefix: string; tables: Tables }>();
  useEffect(() => {
    let wanted = true;
    void loadTables<Tables>(prefix).then((tables) => wanted && setLoaded({ prefix, tables }));
    return () => void (wanted = false);
  }, [prefix]);
  return loaded?.prefix === prefix ? loaded.tables : undefined;
}
