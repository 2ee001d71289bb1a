/** The scenes that the page opens on. They need no files. */
/** @import { Json } from "./types.js" */
import { same, setAt } from "./json.js";

export const LAKE = {
  tilemap: {
    rows: [
      "P.T.b*..P..:.*.M.P.P",
      "~~..PT.M..:::.T...Tb",
      "~~~r.*b.T.:::T.PM.*.",
      "T~~~~~~~~~~=~~~~~r..",
      ".*r~~~~~~~~=B~~~~~.P",
      "b..~l~~~~~~~~~~~~~*.",
      ".T*l~~~~~~~~~~*M~~~.",
      "...~~~d~~~~~~~.b~~~~",
      "P.:~~~~~~o~~~~~~~~~~",
      ".:::~~~~~~~~~~~~lr.*",
      "..:::r~~~~~~~~llr..T",
      "b*..:::.rl~~~r..*...",
      ".P..*..b..*...b..P.b",
    ],
  },
  sprites: [{ image: "tarn:duck", x: 400, y: 290 }],
};

const POOL = {
  tilemap: {
    rows: [
      "                    ",
      "                    ",
      "                    ",
      "            Mb      ",
      "      *b    ...     ",
      "P     ..           T",
      "..TM             P..",
      "....r~~d~~~~~~B~~...",
      "....~~~~~~~~~~~~~...",
      "#...~~~~~~~~~~~~~..#",
      "##...~~~~~~~~~~~..##",
      "###..~~~~~~~~~~~.###",
      "####################",
    ],
  },
  sky: { color: "#9ad4ff" },
};

/** @type {(scene: Json) => boolean} */
export const isExample = (scene) =>
  [LAKE, POOL].some((example) => same(example, setAt(scene, ["water"], undefined))) &&
  Object.keys(scene.water ?? {}).every((key) => key === "style");

/** @type {(style: string) => Json} */
export const exampleFor = (style) => ({
  ...(["side", "underwater"].includes(style) ? POOL : LAKE),
  water: { style },
});
