// The ready-made examples, each written as an address.

const tailedTriangle = "g=4:ab,ac,bc,cd&g.at=66,26,134,26,100,78,100,130";
const square = "rival=4:ab,bc,cd,ad&rival.at=58,33,142,33,142,117,58,117";
const path = "h=3:12,23&h.at=36,75,100,75,164,75";
const hexagon = "6:ab,bc,cd,de,ef,af";
const five = "5:ab,ac,ad,ae,bc,bd,be,cd,ce,de";

/** Two cycles (Proposition 4.2) with a mark each, or one cycle with both marks. */
const twoCycles = (/** @type {Role} */ role) =>
  `${role}=6:ab,bc,ac,de,ef,df&${role}.colours=100200&${role}.at=50,36,78,112,22,112,150,112,122,36,178,36`;
const oneCycle = (/** @type {Role} */ role) => `${role}=${hexagon}&${role}.colours=100200`;
const markedPath = "h=4:12,23,34&h.colours=1002&h.at=28,100,72,48,128,48,172,100";

/** @type {Record<string, {title: string, address: string}>} */
export const presets = {
  course: { title: "The course’s pair", address: `${tailedTriangle}&${path}&${square}&lambda=0.2` },
  k5: {
    title: "K₅ with itself",
    address: `g=${five}&h=5:12,13,14,15,23,24,25,34,35,45&rival=5:ab,bc,cd,de,ae&lambda=0.05`,
  },
  cycles: {
    title: "One cycle (Proposition 4.2)",
    address: `${oneCycle("g")}&${twoCycles("rival")}&${markedPath}&lambda=0.45`,
  },
  triangles: {
    title: "Two cycles (Proposition 4.2)",
    address: `${twoCycles("g")}&${oneCycle("rival")}&${markedPath}&lambda=0.45`,
  },
  rings: {
    title: "Two coloured rings",
    address: [
      `g=${hexagon}&g.colours=121212`,
      `rival=${hexagon}&rival.colours=111222`,
      "h=4:12*0.5,13*0.5,14*0.5,23*0.5,24*0.5,34*0.5&h.colours=1122&h.at=54,29,146,29,146,121,54,121",
      "lambda=0.2",
    ].join("&"),
  },
};
