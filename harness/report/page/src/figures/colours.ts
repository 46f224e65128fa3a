// The first seven are Okabe and Ito's, which stay apart for colour-blind readers. Dashes part the rest, and all in
// black and white: no two of a hundred strategies have the same colour and dash.
export const blue = "#0072b2";
export const orange = "#d55e00";
export const green = "#007a5a";
export const grey = "#888888";

// prettier-ignore
const colours = [
  blue, "#e69f00", "#009e73", orange, "#cc79a7", "#56b4e9", grey, "#8a4fd8", "#7cb518",
  "#e8175d", "#9c6644", "#17becf", "#b5a300", "#4b5bff", "#ff8f80", "#d621d6", "#557a3c",
];
const dashes = [
  [1, 0],
  [7, 3],
  [2, 2],
  [9, 3, 2, 3],
  [4, 4],
  [12, 3],
];

export function lineLook(index: number) {
  return { colour: colours[index % colours.length] ?? grey, dash: dashes[index % dashes.length] ?? [] };
}

/** A strategy looks the same in every figure that is given the same `strategies`. */
export function strategyLook(strategies: string[]) {
  const channel = { field: "strategy", type: "nominal", title: null } as const;
  const looks = strategies.map((_, index) => lineLook(index));
  return {
    color: { ...channel, scale: { domain: strategies, range: looks.map(({ colour }) => colour) } },
    strokeDash: { ...channel, scale: { domain: strategies, range: looks.map(({ dash }) => dash) } },
  };
}
