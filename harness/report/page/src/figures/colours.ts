// Okabe and Ito's colours, which stay apart for colour-blind readers; dashes keep them apart in black and white.
export const blue = "#0072b2";
export const orange = "#d55e00";
export const green = "#007a5a";

const series = [blue, "#e69f00", "#009e73", orange, "#cc79a7", "#56b4e9", "#888888"];
const dashes = [
  [1, 0],
  [7, 3],
  [2, 2],
  [9, 3, 2, 3],
  [4, 4],
  [12, 3],
];

/** A strategy looks the same in every figure that is given the same `strategies`. */
export function strategyLook(strategies: string[]) {
  const channel = { field: "strategy", type: "nominal", title: null } as const;
  return {
    color: { ...channel, scale: { domain: strategies, range: series } },
    strokeDash: { ...channel, scale: { domain: strategies, range: dashes } },
  };
}
