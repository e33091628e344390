// The types that the scripts share. Package engine describes the fields of Bounds, Numbers and Contrast.

type Point = [x: number, y: number];
type Role = "g" | "h" | "rival";
type ViewName = "count" | "sum" | "solve" | "learn";

interface Graph {
  weights: number[][];
  colours: number[];
  places: Point[];
}

/** All that the address holds. */
interface Example extends Record<Role, Graph> {
  view: ViewName;
  preset: string;
  lambda: number;
  step: number;
}

/** What is lit in G and in H: nothing, a vertex, or the two ends of a step. */
interface Lit {
  g: number[];
  h: number[];
}

interface View {
  draw(): void;
  /** Whether the reader has met the view's challenge. */
  solved(): boolean;
}

interface Bounds {
  guaranteed: number | null;
  limit: number | null;
  rate: number;
  diverges: boolean;
}

interface Numbers extends Bounds {
  product: [from: number, to: number, weight: number][];
  pieces: [g: number, h: number, rival: number, product: number];
  walks: number[];
  walksFrom: number[][];
  terms: number[];
  sums: number[];
  closedForm: number | null;
  z: number[];
  fixedPoint: number[] | null;
  changes: number[];
  needed: number;
}

interface Contrast extends Bounds {
  obstacle: "" | "diverges" | "empty";
  kernels: [g: number, rival: number];
  ratio: number;
  gradient: number[][];
}

/** Go's runtime for the browser, and the functions that the Go program offers once it runs. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
declare const engine: Record<string, (example: string) => string | Error>;
